package dev.duroc.database;

import dev.duroc.catalog.Declaration;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.statement.Cell;
import dev.duroc.statement.SqlStatement;
import dev.duroc.storage.Entry;
import dev.duroc.storage.Note;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One write to one table, which happens in full at {@link #commit}, or not at all. */
final class TableWriter implements AutoCloseable {
  enum Mode {
    APPEND,
    /** The rows that were there, as DELETE, UPDATE or ALTER leaves them. */
    REWRITE,
    OVERWRITE
  }

  /** The constraints of a table as a write left them, which spares the next a reading of it. */
  record Memory(Declaration table, List<Entry> files, Constraints constraints) {}

  private final Target target;
  private final Mode mode;
  private final Cells cells;
  private final Constraints constraints;
  private final Setups.@Nullable Setup setup;
  private final Caller caller;
  private final boolean untouchedByOthers;
  private final ScriptNote note;
  private final List<String> added = new ArrayList<>();
  private final Lines lines;
  private long written;

  /** Whether the constraints have taken note of rows that were not written after all. */
  private boolean misled;

  /** Whether the constraints live on in a {@link Memory}. */
  private boolean remembered;

  TableWriter(Target target, Mode mode, @Nullable Memory memory, Step step) {
    this.target = target;
    this.mode = mode;
    caller = step.caller();
    cells = new Cells(target.table());
    setup = caller.setups().of(target.place()).orElse(null);
    constraints = recall(memory, step);
    note =
        setup == null || target.isEmpty()
            ? ScriptNote.BLANK
            : ScriptNote.parse(target.shelf().scriptNote(target.place()).read());
    untouchedByOthers =
        setup != null
            && (mode == Mode.OVERWRITE
                || target.isEmpty()
                || note.isAllMadeBy(setup.maker(), target.files()));
    lines = target.open(mode != Mode.APPEND, step);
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
    return !target.shelf().isLasting() && setup == null && !misled;
  }

  /** Writes a whole row, which is no repeat of anything. */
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
    List<String> marks = new ArrayList<>();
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
        String mark = Long.toHexString(hash(row));
        if (!repeats(mark)) {
          cells.complete(row, positions, step);
          if (!passedOver.test(row)) {
            constraints.admit(row);
            accepted.add(lines.format(row));
            marks.add(mark);
          }
        }
      } catch (DurocException e) {
        throw e.orAt(span);
      }
    }
    constraints.checkKeys();
    misled = misledBefore;
    accepted.forEach(lines::write);
    added.addAll(setup == null ? List.of() : marks);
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
    // A sum, because the order of a query's rows may differ from run to run.
    LongAdder sum = new LongAdder();
    List<DurocException> refusals = new ArrayList<>();
    rows.forEach(
        values -> {
          @Nullable String[] row = toRow.apply(values);
          sum.add(hash(row));
          try {
            if (refusals.isEmpty()) {
              cells.complete(row, positions, step);
              if (!passedOver.test(row)) {
                write(row);
              }
            }
          } catch (DurocException e) {
            // Keys clash if all these rows were added before, which only the last of them can tell.
            if (setup == null || !setup.mayRepeat()) {
              throw e;
            }
            refusals.add(e);
          }
        });
    String mark = Long.toHexString(sum.sum());
    if (sum.sum() != 0 && repeats(mark)) {
      misled = true;
      written = 0;
    } else if (!refusals.isEmpty()) {
      throw refusals.get(0);
    } else if (written > 0) {
      added.add(mark);
    }
    return written;
  }

  private long hash(@Nullable String[] row) {
    return setup == null ? 0 : ScriptNote.hash(Arrays.toString(row));
  }

  private boolean repeats(String mark) {
    boolean repeats = mode == Mode.APPEND && setup != null && setup.repeats(mark);
    if (repeats) {
      caller.warn(WriteErrors.notAddedAgain(target.table()));
    }
    return repeats;
  }

  /** Makes the write visible, and gives what a later one may want to know. */
  Optional<Memory> commit() {
    if (mode == Mode.APPEND && written == 0) {
      return Optional.empty();
    }
    constraints.checkKeys();
    lines.publish(target.shelf().isLasting());
    List<Entry> files = target.files();
    boolean afresh = mode == Mode.OVERWRITE || written == 0;
    Note kept = target.shelf().scriptNote(target.place());
    if (setup != null) {
      added.addAll(afresh ? List.of() : note.added());
      List<String> maker = untouchedByOthers ? setup.maker() : List.of();
      kept.write(new ScriptNote(maker, ScriptNote.stateOf(files), added).text());
    } else if (afresh) {
      kept.delete();
    }
    remembered = !misled;
    return misled ? Optional.empty() : Optional.of(new Memory(target.table(), files, constraints));
  }

  @Override
  public void close() {
    if (!remembered) {
      constraints.close();
    }
    lines.close();
  }
}
