package dev.duroc.database;

import dev.duroc.catalog.Declaration;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.statement.Cell;
import dev.duroc.statement.SqlStatement;
import dev.duroc.storage.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One write to one table, which happens in full at {@link #commit}, or not at all. */
final class TableWriter implements AutoCloseable {
  enum Mode {
    APPEND,
    OVERWRITE
  }

  /** The constraints of a table as a write left them, which spares the next a reading of it. */
  record Memory(Declaration table, List<Entry> files, Constraints constraints) {}

  private final Target target;
  private final Mode mode;
  private final Cells cells;
  private final Constraints constraints;
  private final Lines lines;
  private long written;

  /** Whether the constraints have taken note of rows that were not written after all. */
  private boolean misled;

  /** Whether the constraints live on in a {@link Memory}. */
  private boolean remembered;

  TableWriter(Target target, Mode mode, @Nullable Memory memory, Step step) {
    this.target = target;
    this.mode = mode;
    cells = new Cells(target.table());
    constraints = recall(memory, step);
    lines = target.open(mode == Mode.OVERWRITE);
  }

  private Constraints recall(@Nullable Memory memory, Step step) {
    if (mode == Mode.APPEND
        && memory != null
        && memory.table().equals(target.table())
        && memory.files().equals(target.files())) {
      return memory.constraints();
    }
    if (memory != null) {
      memory.constraints().close();
    }
    Constraints fresh = new Constraints(target.table());
    if (mode == Mode.APPEND && fresh.needRows()) {
      Rows rows = target.rows(step);
      Function<@Nullable Object[], @Nullable String[]> toRow = cells.fields().fromOwn(rows.types());
      rows.forEach(values -> fresh.remember(toRow.apply(values)));
    }
    return fresh;
  }

  Target target() {
    return target;
  }

  Cells cells() {
    return cells;
  }

  boolean mayOutlastScript() {
    return !target.shelf().isLasting() && !misled;
  }

  /** Checks a whole row, and writes it. */
  void write(@Nullable String[] row) {
    constraints.admit(row);
    lines.write(lines.format(row));
    written++;
  }

  /** Writes all the rows of a VALUES or none of them, and says how many. */
  long write(SqlStatement.InsertValues insert, Step step) {
    Predicate<@Nullable String[]> passedOver = constraints.passedOver(insert.onConflict());
    boolean misledBefore = misled;
    misled = true;
    List<String> accepted = new ArrayList<>();

    for (List<Cell> values : insert.rows()) {
      Span span =
          values.isEmpty()
              ? step.text()
              : values.get(0).span().to(values.get(values.size() - 1).span());
      if (values.size() != insert.rows().get(0).size()) {
        throw WriteErrors.unevenRows(span);
      }
      List<Integer> positions = cells.fields().positions(insert.columns(), values.size(), span);
      @Nullable String[] row = new String[cells.fields().width()];
      for (int i = 0; i < values.size(); i++) {
        row[positions.get(i)] = cells.of(positions.get(i), values.get(i), step);
      }
      try {
        cells.complete(row, positions, step);
        if (!passedOver.test(row)) {
          constraints.admit(row);
          accepted.add(lines.format(row));
        }
      } catch (DurocException e) {
        throw e.orAt(span);
      }
    }
    constraints.checkKeys();
    misled = misledBefore;
    accepted.forEach(lines::write);

    written += accepted.size();
    return accepted.size();
  }

  /** Writes the rows of a query into some columns, as the one thing that this writer does. */
  long write(Rows rows, List<Integer> positions, Step step) {
    return write(rows, positions, null, step);
  }

  long write(
      Rows rows, List<Integer> positions, SqlStatement.@Nullable OnConflict onConflict, Step step) {
    Predicate<@Nullable String[]> passedOver = constraints.passedOver(onConflict);
    Function<@Nullable Object[], @Nullable String[]> toRow =
        cells.fields().from(rows.types(), positions);
    rows.forEach(
        values -> {
          @Nullable String[] row = toRow.apply(values);
          cells.complete(row, positions, step);
          if (!passedOver.test(row)) {
            write(row);
          }
        });
    return written;
  }

  /** Makes the write visible, and gives what a later one may want to know. */
  Optional<Memory> commit() {
    if (mode == Mode.APPEND && written == 0) {
      return Optional.empty();
    }
    constraints.checkKeys();
    lines.publish(target.shelf().isLasting());
    remembered = !misled;
    return misled
        ? Optional.empty()
        : Optional.of(new Memory(target.table(), target.files(), constraints));
  }

  @Override
  public void close() {
    if (!remembered) {
      constraints.close();
    }
    lines.close();
  }
}
