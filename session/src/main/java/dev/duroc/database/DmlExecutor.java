package dev.duroc.database;

import com.google.common.collect.Lists;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableOptions;
import dev.duroc.database.TableWriter.Mode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.TableFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Executes one DML statement to completion. Each method returns the number of rows affected. */
record DmlExecutor(Database database, StatementContext context) {
  long run(ParsedStatement parsed) {
    SqlStatement dml = parsed.statement();
    if (dml instanceof SqlStatement.InsertValues insert) {
      return write(target(insert.table()), insert.overwrite(), each -> each.write(insert, context));
    } else if (dml instanceof SqlStatement.InsertQuery insert) {
      WriteTarget target = target(insert.table());
      return insert(
          target,
          insert.overwrite(),
          insert.columns(),
          context.query(insert.query()),
          insert.onConflict());
    } else if (dml instanceof SqlStatement.InsertDirectory insert) {
      return intoDirectory(insert);
    } else if (dml instanceof SqlStatement.LoadData load) {
      return load(load);
    } else if (dml instanceof SqlStatement.Update update) {
      return rewrite(
          parsed, update.table(), update.alias(), update.condition(), update.assignments());
    } else if (dml instanceof SqlStatement.Delete delete) {
      return rewrite(parsed, delete.table(), delete.alias(), delete.condition(), List.of());
    }
    List<WriteTarget> targets =
        ((SqlStatement.Truncate) dml).tables().stream().map(this::editableTarget).toList();
    targets.forEach(target -> write(target, /* overwrite= */ true, writer -> 0));
    return 0;
  }

  /** Inserts the rows of a plan, matching fields to columns by name. */
  long insertByName(String table, Span span, RelNode plan) {
    WriteTarget target = database.target(table, span, WriteTarget.Access.ADD_FILES, context);
    RowEncoder encoder = new RowEncoder(target.table(), context.clock());
    List<Integer> positions =
        plan.getRowType().getFieldNames().stream()
            .map(name -> encoder.position(name, span))
            .toList();
    return write(target, false, writer -> writer.write(context.rows(plan), positions, context));
  }

  private long insert(
      WriteTarget target,
      boolean overwrite,
      List<SqlToken> columns,
      RowSource rows,
      SqlStatement.@Nullable OnConflict onConflict) {
    List<Integer> positions =
        new RowEncoder(target.table(), context.clock())
            .positions(columns, rows.types().size(), context.text());
    return write(target, overwrite, writer -> writer.write(rows, positions, onConflict, context));
  }

  private long write(WriteTarget target, boolean overwrite, ToLongFunction<TableWriter> work) {
    try (TableWriter writer =
        database.open(target, overwrite ? Mode.OVERWRITE : Mode.APPEND, context)) {
      long count = work.applyAsLong(writer);
      database.commit(writer);

      return count;
    }
  }

  /** Executes LOAD DATA. Unlike Hive, Duroc copies the rows and leaves the file in place. */
  private long load(SqlStatement.LoadData load) {
    TableStore files = database.persistent();
    Span span = load.path().span();
    FilePath path =
        files.storage().resolve(context.host().directory(load.local()), load.path().unquoted());
    if (files
        .storage()
        .matches(context.host().directory(load.local()), load.path().unquoted())
        .isEmpty()) {
      throw files
          .storage()
          .missing(context.host().directory(load.local()), load.path().unquoted())
          .orAt(span);
    }
    String name = load.table().unquoted();
    TableStore store = database.storeOf(name);
    TableLocation location =
        store
            .catalog()
            .schema()
            .table(name)
            .map(store::locationOf)
            .orElseGet(() -> store.locationOf(name));
    if (path.equals(location.path())) {
      // The table is already stored in that file.
      return 0;
    }
    WriteTarget target = target(load.table());
    String written =
        path.startsWith(files.root()) ? path.relativeTo(files.root()) : path.withScheme();
    Table source = files.catalog().table(target.table().at(written));
    return insert(
        target, load.overwrite(), List.of(), context.rows(files.catalog(), source, span), null);
  }

  private long intoDirectory(SqlStatement.InsertDirectory insert) {
    char delimiter = TableOptions.delimiterOf(insert);
    TableStore files = database.persistent();
    Storage storage = files.storage();
    FilePath path =
        storage.resolve(context.host().directory(insert.local()), insert.path().unquoted());
    TableFolder folder = new TableFolder(storage, path);
    boolean table = files.tableStoredAt(path).isPresent();
    if (table || !(folder.isVacant() || (folder.exists() && folder.foreignFiles().isEmpty()))) {
      throw WriteErrors.directoryInUse(insert.path());
    }
    RowSource rows = context.query(insert.query());
    LongAdder count = new LongAdder();
    try (CsvRowWriter writer =
        new CsvRowWriter(folder.replace(delimiter), delimiter, /* mayQuote= */ true)) {
      rows.forEach(
          values -> {
            @Nullable String[] row = new String[values.length];
            for (int i = 0; i < row.length; i++) {
              Object value = values[i];
              row[i] = value == null ? null : TypedValueFormatter.of(value, rows.types().get(i));
            }
            writer.write(writer.format(row));
            count.increment();
          });
      writer.publish(/* durably= */ true);
    }
    return count.sum();
  }

  /**
   * Rewrites a table for UPDATE or DELETE. Matching rows get the assignments, or are omitted if
   * there are none.
   */
  private long rewrite(
      ParsedStatement statement,
      SqlToken table,
      SqlToken alias,
      @Nullable ParsedSql condition,
      List<SqlStatement.Assignment> assignments) {
    WriteTarget target = editableTarget(table);
    List<SqlToken> columns = Lists.transform(assignments, SqlStatement.Assignment::column);
    LongAdder matched = new LongAdder();
    try (TableWriter writer = database.open(target, Mode.OVERWRITE, context)) {
      RowEncoder encoder = writer.valuesEvaluator().encoder();
      List<Integer> positions = encoder.positions(columns, columns.size(), context.text());
      RowSource rows =
          context.query(
              DmlQueries.rowsWithMatchFlag(statement, table, alias, condition, assignments));
      Function<@Nullable Object[], @Nullable String[]> toRow =
          encoder.tableRowConverter(rows.types());
      List<RowEncoder.FieldEncoder> assigners = new ArrayList<>();
      int firstValue = encoder.width() + 1;
      for (int i = 0; i < positions.size(); i++) {
        assigners.add(encoder.assigner(positions.get(i), rows.types().get(firstValue + i)));
      }
      rows.forEach(
          values -> {
            boolean isMatch = Boolean.TRUE.equals(values[encoder.width()]);
            @Nullable String[] row = toRow.apply(values);
            for (int i = 0; isMatch && i < positions.size(); i++) {
              int position = positions.get(i);
              ValuesItem item = assignments.get(i).value();
              row[position] =
                  item instanceof ValuesItem.Computed
                      ? assigners.get(i).encode(values[firstValue + i])
                      : writer.valuesEvaluator().evaluate(position, item, context);
            }
            matched.add(isMatch ? 1 : 0);
            if (!isMatch || !assignments.isEmpty()) {
              writer.write(row);
            }
          });
      if (matched.sum() > 0) {
        database.commit(writer);
      }
    }

    return matched.sum();
  }

  private WriteTarget target(SqlToken table) {
    return database.target(table.unquoted(), table.span(), WriteTarget.Access.ADD_FILES, context);
  }

  private WriteTarget editableTarget(SqlToken table) {
    return database.target(table.unquoted(), table.span(), WriteTarget.Access.EDIT_ROWS, context);
  }
}
