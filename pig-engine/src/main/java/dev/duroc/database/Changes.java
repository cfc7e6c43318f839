package dev.duroc.database;

import com.google.common.collect.Lists;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.Table;
import dev.duroc.database.TableWriter.Mode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.TypedText;
import dev.duroc.statement.Cell;
import dev.duroc.statement.SqlStatement;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Storage;
import dev.duroc.storage.TableFolder;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Runs one statement that writes rows, to its end. Each method says how many rows it touched. */
record Changes(Database database, Step step) {
  /** The column that says whether a row meets the condition of a DELETE or an UPDATE. */
  private static final String CHOSEN = "\"chosen row\"";

  long run(SqlStatement.Change change) {
    if (change instanceof SqlStatement.InsertValues insert) {
      return write(target(insert.table()), insert.overwrite(), each -> each.write(insert, step));
    } else if (change instanceof SqlStatement.InsertQuery insert) {
      Target target = target(insert.table());
      return insert(
          target,
          insert.overwrite(),
          insert.columns(),
          step.query(insert.query()),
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
    List<Target> targets =
        ((SqlStatement.Truncate) change).tables().stream().map(this::editable).toList();
    targets.forEach(target -> write(target, /* overwrite= */ true, writer -> 0));
    return 0;
  }

  /** Adds rows to the columns that have the names of their fields. */
  long insertByName(String table, Span mention, RelNode plan) {
    Target target = database.target(table, mention, Target.Access.ADD_FILES, step);
    Fields fields = new Fields(target.table());
    List<Integer> positions =
        plan.getRowType().getFieldNames().stream()
            .map(name -> fields.position(name, mention))
            .toList();
    return write(target, false, writer -> writer.write(step.rows(plan), positions, step));
  }

  private long insert(
      Target target,
      boolean overwrite,
      List<Token> columns,
      Rows rows,
      SqlStatement.@Nullable OnConflict onConflict) {
    List<Integer> positions =
        new Fields(target.table()).positions(columns, rows.types().size(), step.text());
    return write(target, overwrite, writer -> writer.write(rows, positions, onConflict, step));
  }

  private long write(Target target, boolean overwrite, ToLongFunction<TableWriter> work) {
    try (TableWriter writer =
        database.open(target, overwrite ? Mode.OVERWRITE : Mode.APPEND, step)) {
      long count = work.applyAsLong(writer);
      database.commit(writer);

      return count;
    }
  }

  /** Unlike Hive's, this copies the rows and leaves the file where it is. */
  private long load(SqlStatement.LoadData load) {
    Shelf files = database.lasting();
    Span mention = load.path().span();
    FilePath path =
        files.storage().resolve(step.caller().directory(load.local()), load.path().unquoted());
    if (files
        .storage()
        .matches(step.caller().directory(load.local()), load.path().unquoted())
        .isEmpty()) {
      throw files
          .storage()
          .missing(step.caller().directory(load.local()), load.path().unquoted())
          .orAt(mention);
    }
    String name = load.table().unquoted();
    Shelf shelf = database.shelfOf(name);
    Place place =
        shelf
            .catalog()
            .schema()
            .table(name)
            .map(shelf::placeOf)
            .orElseGet(() -> shelf.placeOf(name));
    if (path.equals(place.path())) {
      // The table is that file already.
      return 0;
    }
    Target target = target(load.table());
    String written =
        path.startsWith(files.root()) ? path.seenFrom(files.root()) : path.withScheme();
    Table source = files.catalog().table(target.table().at(written));
    return insert(
        target, load.overwrite(), List.of(), step.rows(files.catalog(), source, mention), null);
  }

  private long intoDirectory(SqlStatement.InsertDirectory insert) {
    Shelf files = database.lasting();
    Storage storage = files.storage();
    FilePath path =
        storage.resolve(step.caller().directory(insert.local()), insert.path().unquoted());
    TableFolder folder = new TableFolder(storage, path);
    boolean table = files.tableStoredAt(path).isPresent();
    if (table || !(folder.isVacant() || (folder.exists() && folder.strangers().isEmpty()))) {
      throw WriteErrors.directoryInUse(insert.path());
    }
    Rows rows = step.query(insert.query());
    LongAdder count = new LongAdder();
    try (Lines lines =
        new Lines(folder.replace(insert.delimiter()), insert.delimiter(), /* mayQuote= */ true)) {
      rows.forEach(
          values -> {
            @Nullable String[] row = new String[values.length];
            for (int i = 0; i < row.length; i++) {
              Object value = values[i];
              row[i] = value == null ? null : TypedText.of(value, rows.types().get(i));
            }
            lines.write(lines.format(row));
            count.increment();
          });
      lines.publish(/* durably= */ true);
    }
    return count.sum();
  }

  /** Writes a table anew. The chosen rows get the assignments, or with none are left out. */
  private long rewrite(
      Token table,
      Token alias,
      @Nullable Span condition,
      List<SqlStatement.Assignment> assignments) {
    Target target = editable(table);
    List<Token> columns = Lists.transform(assignments, SqlStatement.Assignment::column);
    LongAdder chosen = new LongAdder();
    try (TableWriter writer = database.open(target, Mode.OVERWRITE, step)) {
      Fields fields = writer.cells().fields();
      List<Integer> positions = fields.positions(columns, columns.size(), step.text());
      Rows rows = withChoice(table, alias, condition, assignments);
      Function<@Nullable Object[], @Nullable String[]> toRow = fields.fromOwn(rows.types());
      List<SqlTypeName> types = rows.types().stream().map(RelDataType::getSqlTypeName).toList();
      int firstValue = fields.width() + 1;
      for (int i = 0; i < positions.size(); i++) {
        fields.requireAssignable(positions.get(i), types.get(firstValue + i));
      }
      rows.forEach(
          values -> {
            boolean isChosen = Boolean.TRUE.equals(values[fields.width()]);
            @Nullable String[] row = toRow.apply(values);
            for (int i = 0; isChosen && i < positions.size(); i++) {
              int position = positions.get(i);
              Cell cell = assignments.get(i).value();
              row[position] =
                  cell instanceof Cell.Computed
                      ? fields.of(position, values[firstValue + i], types.get(firstValue + i))
                      : writer.cells().of(position, cell, step);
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
  private Rows withChoice(
      Token table,
      Token alias,
      @Nullable Span condition,
      List<SqlStatement.Assignment> assignments) {
    String as = Splice.quoted(alias);
    Splice query = new Splice(step).add("SELECT *");
    for (SqlStatement.Assignment assignment : assignments) {
      if (assignment.value() instanceof Cell.Computed value) {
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
        .add(" AS " + CHOSEN + " FROM " + Catalog.SCHEMA + "." + Splice.quoted(table))
        .add(" AS " + as + ") AS " + as)
        .plan();
  }

  private Target target(Token table) {
    return database.target(table.unquoted(), table.span(), Target.Access.ADD_FILES, step);
  }

  private Target editable(Token table) {
    return database.target(table.unquoted(), table.span(), Target.Access.EDIT_ROWS, step);
  }
}
