package dev.duroc.database;

import com.google.common.collect.Lists;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.Table;
import dev.duroc.database.TableWriter.Mode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.ValuesItem;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.TableFolder;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Runs one statement that writes rows, to its end. Each method says how many rows it touched. */
record DmlExecutor(Database database, StatementContext context) {
  /** The column that says whether a row meets the condition of a DELETE or an UPDATE. */
  private static final String CHOSEN = "\"chosen row\"";

  long run(SqlStatement.Change change) {
    if (change instanceof SqlStatement.InsertValues insert) {
      return write(target(insert.table()), insert.overwrite(), each -> each.write(insert, context));
    } else if (change instanceof SqlStatement.InsertQuery insert) {
      WriteTarget target = target(insert.table());
      return insert(
          target,
          insert.overwrite(),
          insert.columns(),
          context.query(insert.query()),
          insert.onConflict());
    } else if (change instanceof SqlStatement.InsertDirectory insert) {
      return intoDirectory(insert);
    } else if (change instanceof SqlStatement.LoadData load) {
      return load(load);
    } else if (change instanceof SqlStatement.Update update) {
      return rewrite(update.table(), update.alias(), update.condition(), update.assignments());
    } else if (change instanceof SqlStatement.Delete delete) {
      return rewrite(delete.table(), delete.alias(), delete.condition(), List.of());
    }
    List<WriteTarget> targets =
        ((SqlStatement.Truncate) change).tables().stream().map(this::editable).toList();
    targets.forEach(target -> write(target, /* overwrite= */ true, writer -> 0));
    return 0;
  }

  /** Adds rows to the columns that have the names of their fields. */
  long insertByName(String table, Span mention, RelNode plan) {
    WriteTarget target = database.target(table, mention, WriteTarget.Access.ADD_FILES, context);
    RowEncoder encoder = new RowEncoder(target.table());
    List<Integer> positions =
        plan.getRowType().getFieldNames().stream()
            .map(name -> encoder.position(name, mention))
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
        new RowEncoder(target.table()).positions(columns, rows.types().size(), context.text());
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

  /** Unlike Hive's, this copies the rows and leaves the file where it is. */
  private long load(SqlStatement.LoadData load) {
    TableStore files = database.lasting();
    Span mention = load.path().span();
    FilePath path =
        files.storage().resolve(context.host().directory(load.local()), load.path().unquoted());
    if (files
        .storage()
        .matches(context.host().directory(load.local()), load.path().unquoted())
        .isEmpty()) {
      throw files
          .storage()
          .missing(context.host().directory(load.local()), load.path().unquoted())
          .orAt(mention);
    }
    String name = load.table().unquoted();
    TableStore store = database.shelfOf(name);
    TableLocation location =
        store
            .catalog()
            .schema()
            .table(name)
            .map(store::placeOf)
            .orElseGet(() -> store.placeOf(name));
    if (path.equals(location.path())) {
      // The table is that file already.
      return 0;
    }
    WriteTarget target = target(load.table());
    String written =
        path.startsWith(files.root()) ? path.seenFrom(files.root()) : path.withScheme();
    Table source = files.catalog().table(target.table().at(written));
    return insert(
        target, load.overwrite(), List.of(), context.rows(files.catalog(), source, mention), null);
  }

  private long intoDirectory(SqlStatement.InsertDirectory insert) {
    TableStore files = database.lasting();
    Storage storage = files.storage();
    FilePath path =
        storage.resolve(context.host().directory(insert.local()), insert.path().unquoted());
    TableFolder folder = new TableFolder(storage, path);
    boolean table = files.tableStoredAt(path).isPresent();
    if (table || !(folder.isVacant() || (folder.exists() && folder.strangers().isEmpty()))) {
      throw WriteErrors.directoryInUse(insert.path());
    }
    RowSource rows = context.query(insert.query());
    LongAdder count = new LongAdder();
    try (CsvRowWriter writer =
        new CsvRowWriter(
            folder.replace(insert.delimiter()), insert.delimiter(), /* mayQuote= */ true)) {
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

  /** Writes a table anew. The chosen rows get the assignments, or with none are left out. */
  private long rewrite(
      SqlToken table,
      SqlToken alias,
      @Nullable Span condition,
      List<SqlStatement.Assignment> assignments) {
    WriteTarget target = editable(table);
    List<SqlToken> columns = Lists.transform(assignments, SqlStatement.Assignment::column);
    LongAdder chosen = new LongAdder();
    try (TableWriter writer = database.open(target, Mode.OVERWRITE, context)) {
      RowEncoder encoder = writer.valuesEvaluator().encoder();
      List<Integer> positions = encoder.positions(columns, columns.size(), context.text());
      RowSource rows = withChoice(table, alias, condition, assignments);
      Function<@Nullable Object[], @Nullable String[]> toRow = encoder.fromOwn(rows.types());
      List<SqlTypeName> types = rows.types().stream().map(RelDataType::getSqlTypeName).toList();
      int firstValue = encoder.width() + 1;
      for (int i = 0; i < positions.size(); i++) {
        encoder.requireAssignable(positions.get(i), types.get(firstValue + i));
      }
      rows.forEach(
          values -> {
            boolean isChosen = Boolean.TRUE.equals(values[encoder.width()]);
            @Nullable String[] row = toRow.apply(values);
            for (int i = 0; isChosen && i < positions.size(); i++) {
              int position = positions.get(i);
              ValuesItem item = assignments.get(i).value();
              row[position] =
                  item instanceof ValuesItem.Computed
                      ? encoder.of(position, values[firstValue + i], types.get(firstValue + i))
                      : writer.valuesEvaluator().of(position, item, context);
            }
            chosen.add(isChosen ? 1 : 0);
            if (!isChosen || !assignments.isEmpty()) {
              writer.write(row);
            }
          });
      if (chosen.sum() > 0) {
        database.commit(writer);
      }
    }

    return chosen.sum();
  }

  /** Each row, then whether it is chosen, and then if so the value of each computed assignment. */
  private RowSource withChoice(
      SqlToken table,
      SqlToken alias,
      @Nullable Span condition,
      List<SqlStatement.Assignment> assignments) {
    String as = DmlQueryBuilder.quoted(alias);
    DmlQueryBuilder query = new DmlQueryBuilder(context).add("SELECT *");
    for (SqlStatement.Assignment assignment : assignments) {
      if (assignment.value() instanceof ValuesItem.Computed value) {
        query.add(", CASE WHEN " + CHOSEN + " THEN ").add(value.span()).add(" END");
      } else {
        query.add(", ''");
      }
    }
    query.add(" FROM (SELECT *, ");
    if (condition == null) {
      query.add("TRUE");
    } else {
      query.add("CASE WHEN ").add(condition).add(" THEN TRUE ELSE FALSE END");
    }
    return query
        .add(" AS " + CHOSEN + " FROM " + Catalog.SCHEMA + "." + DmlQueryBuilder.quoted(table))
        .add(" AS " + as + ") AS " + as)
        .plan();
  }

  private WriteTarget target(SqlToken table) {
    return database.target(table.unquoted(), table.span(), WriteTarget.Access.ADD_FILES, context);
  }

  private WriteTarget editable(SqlToken table) {
    return database.target(table.unquoted(), table.span(), WriteTarget.Access.EDIT_ROWS, context);
  }
}
