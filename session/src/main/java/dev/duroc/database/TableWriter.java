package dev.duroc.database;

import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.ValuesItem;
import dev.duroc.storage.fs.FileEntry;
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
  record Memory(TableDefinition table, List<FileEntry> files, ConstraintChecker constraints) {}

  private final WriteTarget target;
  private final Mode mode;
  private final ValuesEvaluator valuesEvaluator;
  private final ConstraintChecker constraints;
  private final CsvRowWriter writer;
  private long written;

  /** Whether the constraints have taken note of rows that were not written after all. */
  private boolean misled;

  /** Whether the constraints live on in a {@link Memory}. */
  private boolean remembered;

  TableWriter(WriteTarget target, Mode mode, @Nullable Memory memory, StatementContext context) {
    this.target = target;
    this.mode = mode;
    valuesEvaluator = new ValuesEvaluator(target.table());
    constraints = recall(memory, context);
    writer = target.open(mode == Mode.OVERWRITE);
  }

  private ConstraintChecker recall(@Nullable Memory memory, StatementContext context) {
    if (mode == Mode.APPEND
        && memory != null
        && memory.table().equals(target.table())
        && memory.files().equals(target.files())) {
      return memory.constraints();
    }
    if (memory != null) {
      memory.constraints().close();
    }
    ConstraintChecker fresh = new ConstraintChecker(target.table());
    if (mode == Mode.APPEND && fresh.needRows()) {
      RowSource rows = target.rows(context);
      Function<@Nullable Object[], @Nullable String[]> toRow =
          valuesEvaluator.encoder().fromOwn(rows.types());
      rows.forEach(values -> fresh.remember(toRow.apply(values)));
    }
    return fresh;
  }

  WriteTarget target() {
    return target;
  }

  ValuesEvaluator valuesEvaluator() {
    return valuesEvaluator;
  }

  boolean mayOutlastScript() {
    return !target.store().isLasting() && !misled;
  }

  /** Checks a whole row, and writes it. */
  void write(@Nullable String[] row) {
    constraints.admit(row);
    writer.write(writer.format(row));
    written++;
  }

  /** Writes all the rows of a VALUES or none of them, and says how many. */
  long write(SqlStatement.InsertValues insert, StatementContext context) {
    Predicate<@Nullable String[]> passedOver = constraints.passedOver(insert.onConflict());
    boolean misledBefore = misled;
    misled = true;
    List<String> accepted = new ArrayList<>();

    for (List<ValuesItem> values : insert.rows()) {
      Span span =
          values.isEmpty()
              ? context.text()
              : values.get(0).span().to(values.get(values.size() - 1).span());
      if (values.size() != insert.rows().get(0).size()) {
        throw WriteErrors.unevenRows(span);
      }
      List<Integer> positions =
          valuesEvaluator.encoder().positions(insert.columns(), values.size(), span);
      @Nullable String[] row = new String[valuesEvaluator.encoder().width()];
      for (int i = 0; i < values.size(); i++) {
        row[positions.get(i)] = valuesEvaluator.of(positions.get(i), values.get(i), context);
      }
      try {
        valuesEvaluator.complete(row, positions, context);
        if (!passedOver.test(row)) {
          constraints.admit(row);
          accepted.add(writer.format(row));
        }
      } catch (DurocException e) {
        throw e.orAt(span);
      }
    }
    constraints.checkKeys();
    misled = misledBefore;
    accepted.forEach(writer::write);

    written += accepted.size();
    return accepted.size();
  }

  /** Writes the rows of a query into some columns, as the one thing that this writer does. */
  long write(RowSource rows, List<Integer> positions, StatementContext context) {
    return write(rows, positions, null, context);
  }

  long write(
      RowSource rows,
      List<Integer> positions,
      SqlStatement.@Nullable OnConflict onConflict,
      StatementContext context) {
    Predicate<@Nullable String[]> passedOver = constraints.passedOver(onConflict);
    Function<@Nullable Object[], @Nullable String[]> toRow =
        valuesEvaluator.encoder().from(rows.types(), positions);
    rows.forEach(
        values -> {
          @Nullable String[] row = toRow.apply(values);
          valuesEvaluator.complete(row, positions, context);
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
    writer.publish(target.store().isLasting());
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
    writer.close();
  }
}
