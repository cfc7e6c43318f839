package dev.duroc.database;

import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.storage.fs.FileEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One atomic write to one table, which takes effect at {@link #commit}. */
final class TableWriter implements AutoCloseable {
  enum Mode {
    APPEND,
    OVERWRITE
  }

  /**
   * The state of a table's constraint checker after a write, cached so that the next write need not
   * scan the table.
   */
  record CachedConstraints(
      TableDefinition table, List<FileEntry> files, ConstraintChecker constraints) {}

  private final WriteTarget target;
  private final Mode mode;
  private final ValuesEvaluator valuesEvaluator;
  private final ConstraintChecker constraints;
  private final CsvRowWriter writer;
  private long written;

  /** Whether the constraint checker has recorded rows that were never written. */
  private boolean constraintsStale;

  /** Whether the constraint checker has been handed over to a {@link CachedConstraints}. */
  private boolean constraintsCached;

  TableWriter(
      WriteTarget target, Mode mode, @Nullable CachedConstraints cached, StatementContext context) {
    this.target = target;
    this.mode = mode;
    valuesEvaluator = new ValuesEvaluator(target.table(), context.clock());
    constraints = loadConstraints(cached, context);
    writer = target.open(mode == Mode.OVERWRITE);
  }

  private ConstraintChecker loadConstraints(
      @Nullable CachedConstraints cached, StatementContext context) {
    if (mode == Mode.APPEND
        && cached != null
        && cached.table().equals(target.table())
        && cached.files().equals(target.files())) {
      return cached.constraints();
    }
    if (cached != null) {
      cached.constraints().close();
    }
    ConstraintChecker fresh = new ConstraintChecker(target.table(), context.clock());
    if (mode == Mode.APPEND && fresh.needsExistingRows()) {
      RowSource rows = target.rows(context);
      Function<@Nullable Object[], @Nullable String[]> toRow =
          valuesEvaluator.encoder().tableRowConverter(rows.types());
      rows.forEach(values -> fresh.addExisting(toRow.apply(values)));
    }
    return fresh;
  }

  WriteTarget target() {
    return target;
  }

  ValuesEvaluator valuesEvaluator() {
    return valuesEvaluator;
  }

  boolean canStayPending() {
    return !target.store().isPersistent() && !constraintsStale;
  }

  /** Checks a complete row, and writes it. */
  void write(@Nullable String[] row) {
    constraints.addNew(row);
    writer.write(writer.format(row));
    written++;
  }

  /** Writes all the rows of a VALUES clause or none, and returns how many were written. */
  long write(SqlStatement.InsertValues insert, StatementContext context) {
    Predicate<@Nullable String[]> isSkipped = constraints.conflictFilter(insert.onConflict());
    boolean wasStale = constraintsStale;
    constraintsStale = true;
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
        row[positions.get(i)] = valuesEvaluator.evaluate(positions.get(i), values.get(i), context);
      }
      try {
        valuesEvaluator.fillDefaults(row, positions, context);
        if (!isSkipped.test(row)) {
          constraints.addNew(row);
          accepted.add(writer.format(row));
        }
      } catch (DurocException e) {
        throw e.orAt(span);
      }
    }
    constraints.checkKeys();
    constraintsStale = wasStale;
    accepted.forEach(writer::write);

    written += accepted.size();
    return accepted.size();
  }

  /** Writes the rows of a query to the given columns. This must be the writer's only write. */
  long write(RowSource rows, List<Integer> positions, StatementContext context) {
    return write(rows, positions, null, context);
  }

  long write(
      RowSource rows,
      List<Integer> positions,
      SqlStatement.@Nullable OnConflict onConflict,
      StatementContext context) {
    Predicate<@Nullable String[]> isSkipped = constraints.conflictFilter(onConflict);
    Function<@Nullable Object[], @Nullable String[]> toRow =
        valuesEvaluator.encoder().converter(rows.types(), positions);
    rows.forEach(
        values -> {
          @Nullable String[] row = toRow.apply(values);
          valuesEvaluator.fillDefaults(row, positions, context);
          if (!isSkipped.test(row)) {
            write(row);
          }
        });
    return written;
  }

  /** Makes the write visible, and returns the constraint state that a later write can reuse. */
  Optional<CachedConstraints> commit() {
    if (mode == Mode.APPEND && written == 0) {
      return Optional.empty();
    }
    constraints.checkKeys();
    writer.publish(target.store().isPersistent());
    constraintsCached = !constraintsStale;
    return constraintsStale
        ? Optional.empty()
        : Optional.of(new CachedConstraints(target.table(), target.files(), constraints));
  }

  @Override
  public void close() {
    if (!constraintsCached) {
      constraints.close();
    }
    writer.close();
  }
}
