package dev.duroc.database.constraint;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.IdentityColumns;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableLocation;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.Namespace;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.SerialMarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the rows of SERIAL columns. A number is higher than any that its column has had, even in
 * a row that was deleted or rolled back.
 */
public final class SerialCounters {
  /** The numbering of one column. */
  public static final class Counter {
    private final int position;
    private long stored;
    private long last;

    /** The counters of the other columns that use the same sequence. */
    private List<Counter> sharers = List.of();

    private LongConsumer recorder = number -> {};

    private Counter(int position, long last) {
      this.position = position;
      this.stored = Math.max(0, last);
      this.last = stored;
    }

    public int position() {
      return position;
    }

    public long next() {
      for (Counter other : sharers) {
        last = Math.max(last, other.last);
      }
      if (last == Long.MAX_VALUE) {
        throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, "a SERIAL column has run out of numbers")
            .toException();
      }
      recorder.accept(last + 1);
      return ++last;
    }

    /** Notes a value that the column has been given. */
    public void observe(@Nullable String field) {
      last = Math.max(last, numberIn(field));
    }
  }

  private record Counters(List<Counter> columns, @Nullable SerialMarks marks, boolean durable) {}

  /** By the place of their marks or, in a user's folder, which has none, by that of the table. */
  private final Map<FilePath, Counters> counters = new HashMap<>();

  /**
   * A table's counters, each of which also counts the numbers of the others that share its
   * sequence.
   */
  List<Counter> forNumbering(WriteTarget target, StatementContext context) {
    List<Counter> own = of(target, context);
    IdentityColumns columns = new IdentityColumns(target.table());
    for (Counter counter : own) {
      List<Counter> sharers = new ArrayList<>();
      for (TableDefinition table : target.schema().declarations().tables()) {
        for (int position : positionsIn(table)) {
          if (columns.sharesSequence(counter.position, new IdentityColumns(table), position)) {
            WriteTarget other = target.locator().target(table);
            if (other.location().owner() == TableLocation.Owner.DUROC) {
              of(other, context).stream()
                  .filter(each -> each.position == position)
                  .forEach(sharers::add);
            }
          }
        }
      }
      counter.sharers = sharers;
      Namespace names = context.namespace();
      counter.recorder =
          names
              .sequences()
              .recorder(names.qualifierOf(target.schema()), columns.sequence(counter.position));
    }
    return own;
  }

  /** A table's counters. A table that has no marks yet is scanned for its highest values. */
  @CanIgnoreReturnValue
  public List<Counter> of(WriteTarget target, StatementContext context) {
    List<Integer> positions = positionsIn(target.table());
    if (positions.isEmpty()) {
      return List.of();
    } else if (target.location().isUserOwned()) {
      return counters
          .computeIfAbsent(
              target.path(),
              unused ->
                  new Counters(
                      countersFrom(highestValues(target, positions, context)), null, false))
          .columns();
    }
    Map<Integer, Long> marks = marksOf(target);
    if (!marks.keySet().equals(Set.copyOf(positions))) {
      Map<Integer, Long> highest = highestValues(target, positions, context);
      highest.replaceAll(
          (position, value) ->
              Math.max(
                  Math.max(value, target.table().firstSerial() - 1),
                  marks.getOrDefault(position, 0L)));
      restart(target, highest);
    }
    return load(target).orElseThrow().columns();
  }

  /** The last number of each column that has a mark, by position. */
  public Map<Integer, Long> marksOf(WriteTarget target) {
    return load(target).stream()
        .flatMap(found -> found.columns().stream())
        .collect(Collectors.toMap(Counter::position, counter -> counter.last));
  }

  /** Gives a managed table other marks. Unlike the taking of numbers, a rollback undoes that. */
  public void restart(WriteTarget target, Map<Integer, Long> marks) {
    SerialMarks.replace(target.path(), marks, target.store().files());
  }

  /** The highest value in each of some columns, or 0. */
  public static Map<Integer, Long> highestValues(
      WriteTarget target, List<Integer> positions, StatementContext context) {
    Map<Integer, Long> highest =
        new HashMap<>(
            Maps.toMap(
                positions,
                unused -> target.location().isUserOwned() ? target.table().firstSerial() - 1 : 0));
    target.forEachRow(
        positions,
        context,
        row -> highest.replaceAll((position, value) -> Math.max(value, numberIn(row[position]))));
    return highest;
  }

  public static List<Integer> positionsIn(TableDefinition table) {
    return table.columns().stream()
        .filter(column -> table.serials().contains(column.name()))
        .map(Table.Column::position)
        .toList();
  }

  /** Records the numbers that have been taken, whether or not their rows will be committed. */
  void save() {
    for (Counters table : counters.values()) {
      SerialMarks marks = table.marks();
      for (Counter counter : table.columns()) {
        if (marks != null && counter.last > counter.stored && marks.exist()) {
          marks.advance(counter.position, counter.stored, counter.last, table.durable());
          counter.stored = counter.last;
        }
      }
    }
  }

  void clear() {
    counters.clear();
  }

  private Optional<Counters> load(WriteTarget target) {
    return SerialMarks.of(target.path(), target.store().files())
        .map(
            marks ->
                counters.computeIfAbsent(
                    marks.stored(),
                    unused ->
                        new Counters(
                            countersFrom(marks.read()), marks, target.store().isPersistent())));
  }

  private static List<Counter> countersFrom(Map<Integer, Long> marks) {
    return marks.entrySet().stream()
        .map(mark -> new Counter(mark.getKey(), mark.getValue()))
        .toList();
  }

  private static long numberIn(@Nullable String field) {
    return field == null ? 0 : requireNonNullElse(Longs.tryParse(field), 0L);
  }
}
