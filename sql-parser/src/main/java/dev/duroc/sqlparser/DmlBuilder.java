package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.CopyData;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AssignmentContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CopyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DeleteContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.InsertContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.InsertDirectoryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LoadDataContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NumberItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OnConflictContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QueryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TokenItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TruncateContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.UpdateContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValuesContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValuesItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WhereContext;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Builds INSERT, UPDATE, DELETE, TRUNCATE, LOAD DATA and COPY. */
final class DmlBuilder extends SqlBaseBaseVisitor<SqlStatement> {
  private final NodeFactory nodes;

  DmlBuilder(NodeFactory nodes) {
    this.nodes = nodes;
  }

  @Override
  public SqlStatement visitInsert(InsertContext insert) {
    SqlToken table = nodes.table(insert.qualifiedName());
    boolean overwrite = insert.overwrite != null;
    List<SqlToken> columns = NodeFactory.names(insert.nameList());
    SqlStatement.OnConflict onConflict =
        insert.onConflict() == null ? null : onConflict(insert.onConflict());
    QueryContext query = insert.query();
    if (query == null) {
      return new SqlStatement.InsertValues(
          table, overwrite, columns, List.of(List.of()), onConflict);
    } else if (query.getChildCount() == 1 && query.queryTerm() instanceof ValuesContext values) {
      List<List<ValuesItem>> rows =
          values.valuesRow().stream()
              .map(row -> row.valuesItem().stream().map(this::constant).toList())
              .toList();
      return new SqlStatement.InsertValues(table, overwrite, columns, rows, onConflict);
    }
    return new SqlStatement.InsertQuery(
        table, overwrite, columns, nodes.parsedQuery(query), onConflict);
  }

  private SqlStatement.OnConflict onConflict(OnConflictContext clause) {
    if (clause.nothing == null) {
      throw Diagnostic.unsupported("any ON CONFLICT but `[(column, ...)] DO NOTHING`")
          .at(nodes.span(clause))
          .fix("UPDATE the rows that are there, and then INSERT with `ON CONFLICT DO NOTHING`")
          .toException();
    }
    return new SqlStatement.OnConflict(nodes.span(clause), NodeFactory.names(clause.nameList()));
  }

  /** Builds a value where no column is in scope, so MySQL's {@code "text"} can only be a string. */
  ValuesItem constant(ValuesItemContext item) {
    SqlToken first = token(item);
    return item instanceof TokenItemContext
            && first.type() == SqlToken.Type.QUOTED_NAME
            && first.text().startsWith("\"")
        ? new ValuesItem.Literal(first.span(), first.unquoted(), SqlTypeName.VARCHAR)
        : value(item);
  }

  private ValuesItem value(ValuesItemContext item) {
    SqlToken last = token(item.stop);
    Span span = nodes.span(item);
    if (item instanceof NumberItemContext number
        && StringUtils.containsNone(last.text(), 'e', 'E')) {
      BigDecimal value = new BigDecimal(last.text());
      return new ValuesItem.Literal(
          span, number.minus == null ? value : value.negate(), SqlTypeName.DECIMAL);
    } else if (item.start.equals(item.stop)) {
      if (last.type() == SqlToken.Type.STRING) {
        String text = last.unquoted();
        return new ValuesItem.Literal(
            span,
            text.isEmpty() && span.dialect().has(Feature.EMPTY_STRING_IS_NULL) ? null : text,
            SqlTypeName.VARCHAR);
      } else if (last.is("NULL")) {
        return new ValuesItem.Literal(span, null, SqlTypeName.NULL);
      } else if (last.is("TRUE", "FALSE")) {
        return new ValuesItem.Literal(span, last.is("TRUE"), SqlTypeName.BOOLEAN);
      } else if (last.is("DEFAULT")) {
        return new ValuesItem.Default(span);
      } else if (last.is("?") || last.type() == SqlToken.Type.PARAMETER) {
        return new ValuesItem.Parameter(span, nodes.index().parameterAt(span));
      }
    }
    return new ValuesItem.Computed(
        new ParsedSql(span, nodes.index(), () -> new QueryBuilder(nodes).visit(item)));
  }

  @Override
  public SqlStatement visitInsertDirectory(InsertDirectoryContext insert) {
    return new SqlStatement.InsertDirectory(
        token(insert.quoted()),
        insert.local != null,
        new TableOptionBuilder(nodes).options(insert.tableOption()),
        nodes.parsedQuery(insert.query()));
  }

  @Override
  public SqlStatement visitUpdate(UpdateContext update) {
    SqlToken table = nodes.table(update.qualifiedName());
    SqlToken alias = update.alias() == null ? table : token(update.alias());
    List<SqlStatement.Assignment> assignments = new ArrayList<>();
    for (AssignmentContext assignment : update.assignment()) {
      if (assignment.subscript != null) {
        throw Diagnostic.unsupported("assigning to a subscript")
            .at(nodes.span(assignment))
            .fix("assign the whole value, as in `a = a[:1] || 5 || a[3:]`")
            .toException();
      }
      // MySQL lets the table's name precede the column's.
      List<SqlToken> parts = NodeFactory.parts(assignment.qualifiedName());
      if (parts.size() > 2
          || (parts.size() == 2 && !parts.get(0).unquoted().equalsIgnoreCase(alias.unquoted()))) {
        throw SqlSyntaxErrors.expected("a column of `" + alias.unquoted() + "`", parts.get(0));
      }
      assignments.add(
          new SqlStatement.Assignment(Util.last(parts), value(assignment.valuesItem())));
    }
    return new SqlStatement.Update(table, alias, assignments, condition(update.where()));
  }

  @Override
  public SqlStatement visitDelete(DeleteContext delete) {
    SqlToken table = nodes.table(delete.qualifiedName());
    return new SqlStatement.Delete(
        table, delete.alias() == null ? table : token(delete.alias()), condition(delete.where()));
  }

  private @Nullable ParsedSql condition(@Nullable WhereContext where) {
    return where == null ? null : nodes.parsedExpression(where.expression());
  }

  @Override
  public SqlStatement visitTruncate(TruncateContext truncate) {
    return new SqlStatement.Truncate(
        truncate.tableList().qualifiedName().stream().map(nodes::table).toList());
  }

  @Override
  public SqlStatement visitLoadData(LoadDataContext load) {
    return new SqlStatement.LoadData(
        token(load.quoted()),
        load.local != null,
        load.overwrite != null,
        nodes.table(load.qualifiedName()));
  }

  /** A COPY from stdin is an INSERT of the rows that follow it. */
  @Override
  public SqlStatement visitCopy(CopyContext copy) {
    Span header = nodes.span(copy);
    List<List<ValuesItem>> rows = new ArrayList<>();
    for (List<Span> fields : CopyData.rowsAfter(header)) {
      rows.add(
          fields.stream()
              .<ValuesItem>map(
                  field ->
                      new ValuesItem.Literal(field, CopyData.value(field), SqlTypeName.VARCHAR))
              .toList());
    }
    return new SqlStatement.InsertValues(
        nodes.table(copy.qualifiedName()),
        /* overwrite= */ false,
        NodeFactory.names(copy.nameList()),
        rows,
        null);
  }
}
