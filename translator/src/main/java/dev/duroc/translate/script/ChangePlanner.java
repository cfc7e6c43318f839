package dev.duroc.translate.script;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.RelationReference;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.translate.pig.expression.RexTranslator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Plans the rows that a table has after an INSERT, an UPDATE or a DELETE. */
final class ChangePlanner {
  private final SqlPlanner sql;
  private final RexBuilder rex;
  private final ParsedStatement statement;
  private final SqlToken table;
  private final @Nullable TableDefinition declaration;
  private final List<PlannedQuery> parts = new ArrayList<>();

  ChangePlanner(
      SqlPlanner sql,
      ParsedStatement statement,
      SqlToken table,
      @Nullable TableDefinition declaration) {
    this.sql = sql;
    this.rex = sql.cluster().getRexBuilder();
    this.statement = statement;
    this.table = table;
    this.declaration = declaration;
  }

  /** The query that a change stands for, for the names and types that it implies. */
  static Optional<ParsedSql> impliedQuery(ParsedStatement parsed) {
    ChangeQueries queries = new ChangeQueries(parsed);
    if (parsed.statement() instanceof SqlStatement.Update update) {
      return Optional.of(queries.comparing(update));
    }
    if (parsed.statement() instanceof SqlStatement.InsertValues insert
        && !insert.columns().isEmpty()
        && insert.columns().size() == insert.rows().get(0).size()) {
      return Optional.of(queries.comparing(insert));
    }
    return parsed.statement() instanceof SqlStatement.Delete delete
        ? Optional.of(queries.remaining(delete))
        : Optional.empty();
  }

  PlannedQuery all() {
    return result(current());
  }

  PlannedQuery none() {
    return result(RelNodes.limit(0, current()));
  }

  PlannedQuery delete(SqlStatement.Delete delete) {
    return delete.condition() == null
        ? none()
        : result(plan(new ChangeQueries(statement).remaining(delete)));
  }

  PlannedQuery update(SqlStatement.Update update) {
    RelDataType row = current().getRowType();
    List<Integer> positions =
        positions(Lists.transform(update.assignments(), SqlStatement.Assignment::column), row);
    List<ValuesItem> values = new ArrayList<>();
    for (SqlStatement.Assignment assignment : update.assignments()) {
      values.add(
          orDefault(assignment.value(), row.getFieldNames().get(positions.get(values.size()))));
    }
    if (declaration != null && !declaration.elements(TableSyntax.OnUpdate.class).isEmpty()) {
      throw RexTranslator.unsupported("an UPDATE of a table with an ON UPDATE column")
          .toException();
    }
    Project all = (Project) plan(new ChangeQueries(statement).newValues(update, values));
    int width = row.getFieldCount();
    List<RexNode> columns = new ArrayList<>(all.getProjects().subList(0, width));
    RexNode matches = all.getProjects().get(width);
    for (int i = 0; i < positions.size(); i++) {
      int position = positions.get(i);
      RexNode value = assigned(all.getProjects().get(width + 1 + i), row, position);
      columns.set(
          position,
          update.condition() == null
              ? value
              : rex.makeCall(
                  rex.getTypeFactory().createTypeWithNullability(value.getType(), true),
                  SqlStdOperatorTable.CASE,
                  List.of(matches, value, columns.get(position))));
    }
    return result(project(all.getInput(), columns, row));
  }

  /** The table's rows, unless they are replaced, and those of VALUES. */
  PlannedQuery insert(List<ParsedStatement> texts, SerialNumbers serials) {
    List<SqlStatement.InsertValues> inserts =
        Lists.transform(texts, text -> (SqlStatement.InsertValues) text.statement());
    RelNode current = current();
    RelDataType row = current.getRowType();
    List<RelNode> added = new ArrayList<>();
    for (int i = 0; i < inserts.size(); i++) {
      SqlStatement.InsertValues insert = inserts.get(i);
      List<Integer> positions = positions(inserted(insert.columns()), row);
      for (List<ValuesItem> values : insert.rows()) {
        requireCount(
            values.size(),
            insert.columns().isEmpty()
                ? Math.min(values.size(), positions.size())
                : positions.size());
        List<ValuesItem> whole = new ArrayList<>();
        for (RelDataTypeField column : row.getFieldList()) {
          int given = positions.indexOf(column.getIndex());
          ValuesItem item =
              given < 0 || given >= values.size()
                  ? new ValuesItem.Default(table.span())
                  : values.get(given);
          whole.add(
              orDefault(serials.number(declaration, column.getName(), item), column.getName()));
        }
        added.add(conformed(plan(new ChangeQueries(texts.get(i)).row(whole)), row));
      }
    }
    RelNode listed = added.size() == 1 ? added.get(0) : LogicalUnion.create(added, true);
    return result(
        inserts.get(0).overwrite() ? listed : LogicalUnion.create(List.of(current, listed), true));
  }

  /** The table's rows, if they are kept, and those of a query. */
  PlannedQuery insert(SqlStatement.InsertQuery insert, boolean keepsRows) {
    RelNode source = plan(insert.query());
    RelNode current = current();
    RelDataType row = current.getRowType();
    List<Integer> positions = positions(inserted(insert.columns()), row);
    requireCount(RelNodes.width(source), positions.size());
    List<RexNode> columns = new ArrayList<>();
    for (RelDataTypeField column : row.getFieldList()) {
      int given = positions.indexOf(column.getIndex());
      columns.add(
          assigned(
              given < 0 ? defaultOf(column.getName()) : RelNodes.fields(source).get(given),
              row,
              column.getIndex()));
    }
    RelNode added = project(source, columns, row);
    if (!keepsRows) {
      parts.remove(1);
    }
    return result(keepsRows ? LogicalUnion.create(List.of(current, added), true) : added);
  }

  /** The table's rows after an action that changes its columns. */
  PlannedQuery alter(Alteration action) {
    if (action instanceof Alteration.Add add) {
      return addColumns(TableDefinition.of(table, add.additions()));
    }
    RelNode current = current();
    List<RexNode> columns = new ArrayList<>(RelNodes.fields(current));
    List<String> names = new ArrayList<>(current.getRowType().getFieldNames());
    int position = positions(List.of(columnOf(action).orElseThrow()), current.getRowType()).get(0);
    if (action instanceof Alteration.RenameColumn rename) {
      names.set(position, rename.name().unquoted());
    } else if (action instanceof Alteration.SetType change) {
      columns.set(position, assigned(columns.get(position), rowOf(change), 0));
    } else if (columns.size() > 1) {
      columns.remove(position);
      names.remove(position);
    } else {
      throw RexTranslator.unsupported("dropping the last column").toException();
    }
    requireDistinct(names);
    return result(LogicalProject.create(current, List.of(), columns, names, Set.of()));
  }

  /** Whether an action changes the columns, or their values, as Pig sees them. */
  boolean changesColumns(Alteration action) {
    RelDataType row = current().getRowType();
    Predicate<String> exists = name -> row.getField(name, false, false) != null;
    if (action instanceof Alteration.Add add) {
      return !add.isRedundant(exists)
          && add.additions().elements().stream().anyMatch(TableSyntax.Column.class::isInstance);
    } else if (action instanceof Alteration.DropColumn drop) {
      return !drop.ifExists() || exists.test(drop.column().unquoted());
    } else if (action instanceof Alteration.SetType change) {
      RelDataType from =
          row.getFieldList().get(positions(List.of(change.column()), row).get(0)).getType();
      RelDataType to = rowOf(change).getFieldList().get(0).getType();
      return !SqlTypeUtil.equalSansNullability(from, to)
          && !(SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to));
    }
    return action instanceof Alteration.RenameColumn;
  }

  /** The column that an action drops, renames or retypes. */
  static Optional<SqlToken> columnOf(Alteration action) {
    return Optional.ofNullable(
        action instanceof Alteration.RenameColumn rename
            ? rename.column()
            : action instanceof Alteration.SetType change
                ? change.column()
                : action instanceof Alteration.DropColumn drop ? drop.column() : null);
  }

  /** A row of one column that has the new type. */
  private RelDataType rowOf(Alteration.SetType change) {
    Span type = change.type().span();
    TableDefinition one =
        TableDefinition.of(
            table, SqlParser.table(Span.of("(c " + type.text() + ")", type.dialect())));
    RelDataTypeFactory types = rex.getTypeFactory();
    return types.builder().add("c", one.columns().get(0).type().toType(types)).build();
  }

  private void requireDistinct(List<String> names) {
    if (!SqlValidatorUtil.uniquify(names, false).equals(names)) {
      throw Diagnostic.error(
              ErrorCode.DUPLICATE_NAME, "`" + table.unquoted() + "` already has that column")
          .toException();
    }
  }

  private PlannedQuery addColumns(TableDefinition additions) {
    RelNode current = current();
    RelDataTypeFactory.Builder wider =
        rex.getTypeFactory().builder().addAll(current.getRowType().getFieldList());
    additions
        .columns()
        .forEach(column -> wider.add(column.name(), column.type().toType(rex.getTypeFactory())));
    RelDataType row = wider.build();
    requireDistinct(row.getFieldNames());
    ChangePlanner defaults = new ChangePlanner(sql, statement, table, additions);
    List<RexNode> columns = new ArrayList<>(RelNodes.fields(current));
    additions
        .columns()
        .forEach(
            column ->
                columns.add(assigned(defaults.defaultOf(column.name()), row, columns.size())));
    return result(project(current, columns, row));
  }

  private RelNode current() {
    return plan(new ChangeQueries(statement).all(table));
  }

  private RelNode plan(ParsedSql query) {
    parts.add(sql.prepare(query));
    return Util.last(parts).plan();
  }

  /** The plan has no clauses to quote, since the whole statement is quoted above it. */
  private PlannedQuery result(RelNode plan) {
    Map<FileScan, Table> tables = new HashMap<>();

    Map<RelNode, RelationReference> references = new HashMap<>();
    for (PlannedQuery part : parts) {
      tables.putAll(part.requireBound().tables());

      references.putAll(part.references());
    }
    List<String> names = plan.getRowType().getFieldNames();
    return new PlannedQuery(statement.span(), plan, names, List.of(), tables, Map.of(), references);
  }

  private RelNode conformed(RelNode values, RelDataType row) {
    List<? extends RexNode> given = expressions(values);
    return project(
        values instanceof Project ? values.getInput(0) : LogicalValues.createOneRow(sql.cluster()),
        IntStream.range(0, given.size()).mapToObj(i -> assigned(given.get(i), row, i)).toList(),
        row);
  }

  /** The values of a query of one row. */
  private static List<? extends RexNode> expressions(RelNode row) {
    return row instanceof Values values ? values.getTuples().get(0) : ((Project) row).getProjects();
  }

  private static RelNode project(RelNode input, List<RexNode> columns, RelDataType row) {
    return LogicalProject.create(input, List.of(), columns, row.getFieldNames(), Set.of());
  }

  /** Converts a value to a column's type. A text that is too long is an error, and is not cut. */
  private RexNode assigned(RexNode value, RelDataType row, int position) {
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataType column = row.getFieldList().get(position).getType();
    RelDataType type =
        types.createTypeWithNullability(
            SqlTypeUtil.isCharacter(column) ? types.createSqlType(SqlTypeName.VARCHAR) : column,
            value.getType().isNullable());
    if (RexUtil.isNullLiteral(value, /* allowCast= */ true)) {
      return rex.makeNullLiteral(type);
    }
    return SqlTypeUtil.equalSansNullability(value.getType(), type)
        ? value
        : SqlCasts.explicit(rex, SqlParserPos.ZERO, value, type);
  }

  private RexNode defaultOf(String column) {
    ValuesItem item = orDefault(new ValuesItem.Default(table.span()), column);
    return expressions(sql.prepare(new ChangeQueries(statement).row(List.of(item))).plan()).get(0);
  }

  private ValuesItem orDefault(ValuesItem item, String column) {
    if (!(item instanceof ValuesItem.Default) || declaration == null) {
      return item;
    } else if (declaration.serials().contains(column)) {
      throw RexTranslator.unsupported("numbering the rows in `" + column + "`")
          .fix("give that column its values")
          .toException();
    }
    declaration.requireWritable();
    Span value = declaration.defaults().get(column);
    return value == null ? item : SqlParser.value(value);
  }

  private List<SqlToken> inserted(List<SqlToken> listed) {
    return declaration == null
        ? listed
        : declaration.insertedColumns(listed, statement.span().dialect());
  }

  /** The positions of the named columns, or of all if none is named. */
  private List<Integer> positions(List<SqlToken> columns, RelDataType row) {
    if (columns.isEmpty()) {
      return IntStream.range(0, row.getFieldCount()).boxed().toList();
    }
    List<Integer> positions = new ArrayList<>();
    for (SqlToken column : columns) {
      positions.add(Iterables.indexOf(row.getFieldNames(), column.unquoted()::equalsIgnoreCase));
      if (positions.contains(-1)) {
        throw Diagnostic.error(
                ErrorCode.UNKNOWN_FIELD,
                "`" + table.unquoted() + "` has no column named `" + column.unquoted() + "`")
            .at(column.span())
            .because("it has " + String.join(", ", row.getFieldNames()))
            .toException();
      }
    }
    return positions;
  }

  private void requireCount(int values, int columns) {
    if (values != columns) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "there are " + values + " values for " + columns + " columns")
          .toException();
    }
  }
}
