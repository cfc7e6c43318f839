package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AliasContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AssignmentContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AssignmentsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CopyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CopyFromContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CopyToContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DeleteContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DeleteTargetContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ExpressionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.FromContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.InsertAllContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.InsertContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.InsertDirectoryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.InsertTargetContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LoadDataContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.MergeClauseContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.MergeContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NamedTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NumberItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OnConflictContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PartitionSpecContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QualifiedNameContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QueryContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RelationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ReturningContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TokenItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TruncateContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.UpdateContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValuesContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValuesItemContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WhenMatchedContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WhenNotMatchedContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WhereContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WithContext;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.Assignment;
import dev.duroc.sqlparser.tree.SqlStatement.DmlClauses;
import dev.duroc.sqlparser.tree.SqlStatement.MergeClause;
import dev.duroc.sqlparser.tree.TableName;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Builds INSERT, UPDATE, DELETE, MERGE, TRUNCATE and LOAD DATA. */
final class DmlBuilder extends SqlBaseBaseVisitor<SqlStatement> {
  private final NodeFactory nodes;

  private final @Nullable WithContext with;

  DmlBuilder(NodeFactory nodes) {
    this(nodes, null);
  }

  /** Creates a builder for a statement that follows a WITH. */
  DmlBuilder(NodeFactory nodes, @Nullable WithContext with) {
    this.nodes = nodes;
    this.with = with;
  }

  @Override
  public SqlStatement visitInsert(InsertContext insert) {
    TableName table = nodes.table(insert.qualifiedName());
    DmlClauses clauses =
        clauses(table, insert.alias(), insert.returning())
            .overridingIdentity(insert.overriding() != null)
            .withPartition(partition(insert.partitionSpec()));
    boolean overwrite = insert.overwrite != null;
    List<SqlToken> columns = NodeFactory.names(insert.nameList());
    SqlStatement.OnConflict onConflict =
        insert.onConflict() != null
            ? onConflict(insert.onConflict(), clauses.alias())
            : insert.ignore == null
                ? null
                : new SqlStatement.OnConflict(
                    token(insert.ignore).span(), List.of(), null, null, List.of(), null);
    QueryContext query = insert.query();
    if (insert.assignments() != null) {
      if (!columns.isEmpty()) {
        throw SqlSyntaxErrors.expected("VALUES or a query", token(insert.assignments()));
      }
      List<Assignment> set = assignments(insert.assignments(), clauses.alias());
      return new SqlStatement.InsertValues(
          table,
          overwrite,
          Lists.transform(set, Assignment::column),
          List.of(Lists.transform(set, Assignment::value)),
          onConflict,
          clauses);
    } else if (query == null) {
      return new SqlStatement.InsertValues(
          table, overwrite, columns, List.of(List.of()), onConflict, clauses);
    } else if (query.getChildCount() == 1 && query.queryTerm() instanceof ValuesContext values) {
      List<List<ValuesItem>> rows =
          values.valuesRow().stream()
              .map(row -> row.valuesItem().stream().map(this::constant).toList())
              .toList();
      return new SqlStatement.InsertValues(table, overwrite, columns, rows, onConflict, clauses);
    }
    return new SqlStatement.InsertQuery(
        table, overwrite, columns, nodes.parsedQuery(query), onConflict, clauses);
  }

  List<SqlStatement.PartitionKey> partition(@Nullable PartitionSpecContext clause) {
    return clause == null
        ? List.of()
        : clause.partitionValue().stream()
            .map(
                key ->
                    new SqlStatement.PartitionKey(
                        token(key), key.valuesItem() == null ? null : constant(key.valuesItem())))
            .toList();
  }

  /** Builds Oracle's way to insert several rows. */
  @Override
  public SqlStatement visitInsertAll(InsertAllContext insert) {
    InsertTargetContext first = insert.insertTarget(0);
    if (!insert.query().getText().matches("(?i)SELECT(\\*|1)FROMDUAL")
        || insert.insertTarget().stream()
                .map(target -> targetOf(target).toLowerCase(Locale.ROOT))
                .distinct()
                .count()
            > 1) {
      throw Diagnostic.unsupported(
              "INSERT ALL with a query, or into several tables or lists of columns")
          .at(token(insert).span())
          .fix("write an INSERT for each")
          .toException();
    }
    TableName table = nodes.table(first.qualifiedName());
    return new SqlStatement.InsertValues(
        table,
        /* overwrite= */ false,
        NodeFactory.names(first.nameList()),
        insert.insertTarget().stream()
            .map(target -> target.valuesRow().valuesItem().stream().map(this::constant).toList())
            .toList(),
        null,
        clauses(table, null, null));
  }

  private static String targetOf(InsertTargetContext target) {
    return target.qualifiedName().getText()
        + (target.nameList() == null ? "" : target.nameList().getText());
  }

  private SqlStatement.OnConflict onConflict(OnConflictContext clause, SqlToken alias) {
    if (clause.assignments() != null && clause.indexKeys() == null && clause.label() == null) {
      throw NodeFactory.error(
          "DO UPDATE needs to know which key conflicts",
          nodes.span(clause),
          "name the key's columns: `ON CONFLICT (id) DO UPDATE`");
    }
    return new SqlStatement.OnConflict(
        nodes.span(clause),
        clause.indexKeys() == null
            ? List.of()
            : new ConstraintBuilder(nodes).parts(clause.indexKeys()),
        new ConstraintBuilder(nodes).predicate(clause.indexPredicate()),
        clause.label() == null ? null : token(clause.label()),
        clause.assignments() == null ? List.of() : assignments(clause.assignments(), alias),
        condition(clause.where()));
  }

  private DmlClauses clauses(
      TableName table, @Nullable AliasContext alias, @Nullable ReturningContext returning) {
    return clauses(alias == null ? table.last() : token(alias), returning);
  }

  private DmlClauses clauses(SqlToken alias, @Nullable ReturningContext returning) {
    QueryBuilder queries = new QueryBuilder(nodes);
    return new DmlClauses(
        alias,
        with == null ? null : parsed(with, () -> queries.withItems(requireNonNull(with))),
        returning == null
            ? List.of()
            : returning.selectItem().stream()
                .map(item -> parsed(item, () -> queries.selectItem(item)))
                .toList());
  }

  private ParsedSql parsed(ParserRuleContext rule, Supplier<SqlNode> builder) {
    return new ParsedSql(nodes.span(rule), nodes.index(), builder);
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
    if (last.is("NEXTVAL", "CURRVAL") && item.getText().matches("[^.]+\\.\\w+")) {
      throw Diagnostic.unsupported("`" + span.text() + "`")
          .at(span)
          .fix("declare the column `GENERATED BY DEFAULT AS IDENTITY`, and leave it out of INSERT")
          .toException();
    }
    boolean negated = item instanceof NumberItemContext number && number.minus != null;
    if (negated || item.start.equals(item.stop)) {
      ValuesItem literal = LiteralInsertParser.literal(last, span, negated);
      if (literal != null) {
        return literal;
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
    FromContext from = update.from();
    NamedTableContext target =
        from != null && nodes.dialect().has(Feature.TARGET_IN_FROM)
            ? JoinedTables.find(update.qualifiedName(), from).orElse(null)
            : null;
    TableName table = nodes.table(target == null ? update.qualifiedName() : target.qualifiedName());
    DmlClauses clauses =
        target == null
            ? clauses(table, update.alias(), update.returning())
            : clauses(JoinedTables.aliasOf(target), update.returning());
    List<Assignment> assignments = assignments(update.assignments(), clauses.alias());
    if (target == null && update.join().isEmpty() && update.relation().isEmpty()) {
      return new SqlStatement.Update(
          table,
          assignments,
          from == null ? null : tables(from),
          condition(update.where()),
          clauses);
    }
    JoinedTables joined =
        new JoinedTables(
            nodes,
            update,
            update.join(),
            Stream.concat(
                    update.relation().stream(),
                    Stream.ofNullable(from).flatMap(clause -> clause.relation().stream()))
                .toList());
    return new SqlStatement.Update(
        table, assignments, joined.others(target), joined.condition(update.where()), clauses);
  }

  /** Builds {@code DELETE t FROM t JOIN u}, or a DELETE with no FROM at all. */
  @Override
  public SqlStatement visitDeleteTarget(DeleteTargetContext delete) {
    NamedTableContext target =
        delete.from() == null
            ? null
            : JoinedTables.find(delete.qualifiedName(), delete.from()).orElse(null);
    if (target == null && !nodes.dialect().has(Feature.OPTIONAL_FROM_IN_DELETE)) {
      throw SqlSyntaxErrors.expected("`FROM`", token(delete.qualifiedName()));
    }
    TableName table = nodes.table(target == null ? delete.qualifiedName() : target.qualifiedName());
    JoinedTables joined =
        new JoinedTables(
            nodes, delete, List.of(), delete.from() == null ? List.of() : delete.from().relation());
    return new SqlStatement.Delete(
        table,
        joined.others(target),
        joined.condition(delete.where()),
        clauses(target == null ? table.last() : JoinedTables.aliasOf(target), null));
  }

  /** Refuses a value that reads a column which the same list has already set. */
  private static void requireIndependent(List<Assignment> earlier, Span value, SqlToken alias) {
    for (SqlTokenStream tokens = new SqlTokenStream(value); !tokens.atEnd(); ) {
      SqlToken name = tokens.next();
      if (name.isName()
          && !tokens.peek().is("(", ".")
          && (!tokens.peek(-2).is(".")
              || tokens.peek(-3).unquoted().equalsIgnoreCase(alias.unquoted()))
          && earlier.stream()
              .anyMatch(set -> set.column().unquoted().equalsIgnoreCase(name.unquoted()))) {
        throw Diagnostic.unsupported("reading a column that the same statement has just set")
            .at(name.span())
            .because(value.dialect() + " would read its new value")
            .fix("write that value here, or set the column last for its old one")
            .toException();
      }
    }
  }

  private List<Assignment> assignments(AssignmentsContext list, SqlToken alias) {
    List<Assignment> assignments = new ArrayList<>();
    for (AssignmentContext assignment : list.assignment()) {
      if (assignment.subscript != null) {
        throw Diagnostic.unsupported("assigning to a subscript")
            .at(nodes.span(assignment))
            .fix("assign the whole value, as in `a = a[:1] || 5 || a[3:]`")
            .toException();
      } else if (assignment.query() != null) {
        throw Diagnostic.unsupported("assigning a query to a list of columns")
            .at(nodes.span(assignment))
            .fix("join the query with `UPDATE ... FROM`")
            .toException();
      }
      List<SqlToken> columns =
          assignment.nameList() == null
              ? List.of(column(assignment.qualifiedName(), alias))
              : NodeFactory.names(assignment.nameList());
      if (columns.size() != assignment.valuesItem().size()) {
        throw NodeFactory.error(
            "the numbers of columns and of values differ",
            nodes.span(assignment),
            "give one value for each column");
      }
      if (nodes.dialect().has(Feature.SEQUENTIAL_ASSIGNMENTS)) {
        requireIndependent(assignments, nodes.span(assignment.valuesItem(0)), alias);
      }
      Streams.forEachPair(
          columns.stream(),
          assignment.valuesItem().stream(),
          (column, item) ->
              assignments.add(
                  new Assignment(
                      column,
                      assignment.op == null
                          ? value(item)
                          : compound(column, token(assignment.op), item))));
    }
    return assignments;
  }

  /** The value of {@code n += 1}. */
  private ValuesItem compound(SqlToken column, SqlToken operator, ValuesItemContext operand) {
    if (!nodes.dialect().has(Feature.COMPOUND_ASSIGNMENTS)) {
      throw SqlSyntaxErrors.expected("`=`", operator);
    }
    return new ValuesItem.Computed(
        SqlParser.expression(
            Span.of(
                column.text() + " " + operator.text() + " (" + nodes.span(operand).text() + ")",
                nodes.dialect())));
  }

  /** MySQL lets the table's name precede the column's. */
  private static SqlToken column(QualifiedNameContext name, SqlToken alias) {
    List<SqlToken> parts = NodeFactory.parts(name);
    if (parts.size() > 2
        || (parts.size() == 2 && !parts.get(0).unquoted().equalsIgnoreCase(alias.unquoted()))) {
      throw SqlSyntaxErrors.expected("a column of `" + alias.unquoted() + "`", parts.get(0));
    }
    return Util.last(parts);
  }

  @Override
  public SqlStatement visitDelete(DeleteContext delete) {
    TableName table = nodes.table(delete.qualifiedName());
    return new SqlStatement.Delete(
        table,
        delete.using() == null ? null : tables(delete.using()),
        condition(delete.where()),
        clauses(table, delete.alias(), delete.returning()));
  }

  @Override
  public SqlStatement visitMerge(MergeContext merge) {
    TableName table = nodes.table(merge.qualifiedName());
    DmlClauses clauses =
        clauses(table, merge.alias(), null)
            .overridingIdentity(
                merge.mergeClause().stream()
                    .anyMatch(
                        clause ->
                            clause instanceof WhenNotMatchedContext insert
                                && insert.overriding() != null));
    List<MergeClause> actions = new ArrayList<>();
    for (MergeClauseContext written : merge.mergeClause()) {
      MergeClause action = mergeClause(written, clauses.alias());
      if (actions.stream()
          .anyMatch(
              earlier -> earlier.matched() == action.matched() && earlier.condition() == null)) {
        throw NodeFactory.error(
            "no row can reach this WHEN",
            action.span(),
            "put it before the one that has no condition");
      }
      actions.add(action);
    }
    return new SqlStatement.Merge(
        table, tables(merge), nodes.parsedExpression(merge.expression()), actions, clauses);
  }

  private MergeClause mergeClause(MergeClauseContext clause, SqlToken alias) {
    ExpressionContext written = clause.getRuleContext(ExpressionContext.class, 0);
    ParsedSql condition = written == null ? null : nodes.parsedExpression(written);
    if (clause instanceof WhenMatchedContext matched) {
      List<Assignment> set =
          matched.assignments() == null ? List.of() : assignments(matched.assignments(), alias);
      return new MergeClause(
          nodes.span(clause),
          /* matched= */ true,
          condition,
          matched.delete != null
              ? MergeClause.Action.DELETE
              : set.isEmpty() ? MergeClause.Action.NOTHING : MergeClause.Action.UPDATE,
          Lists.transform(set, Assignment::column),
          Lists.transform(set, Assignment::value));
    }
    WhenNotMatchedContext unmatched = (WhenNotMatchedContext) clause;
    return new MergeClause(
        nodes.span(clause),
        /* matched= */ false,
        condition,
        unmatched.insert == null ? MergeClause.Action.NOTHING : MergeClause.Action.INSERT,
        NodeFactory.names(unmatched.nameList()),
        unmatched.valuesRow() == null
            ? List.of()
            : unmatched.valuesRow().valuesItem().stream().map(this::value).toList());
  }

  /** Builds the tables that a clause lists. */
  private ParsedSql tables(ParserRuleContext clause) {
    return parsed(
        clause, () -> new FromBuilder(nodes).from(clause.getRuleContexts(RelationContext.class)));
  }

  private @Nullable ParsedSql condition(@Nullable WhereContext where) {
    return where == null ? null : nodes.parsedExpression(where.expression());
  }

  @Override
  public SqlStatement visitTruncate(TruncateContext truncate) {
    return new SqlStatement.Truncate(
        truncate.qualifiedNames().qualifiedName().stream().map(nodes::table).toList(),
        truncate.restart != null,
        DdlBuilder.cascades(truncate.cascade()));
  }

  @Override
  public SqlStatement visitLoadData(LoadDataContext load) {
    return new SqlStatement.LoadData(
        token(load.quoted()),
        load.local != null,
        load.overwrite != null,
        nodes.table(load.qualifiedName()));
  }

  @Override
  public SqlStatement visitCopy(CopyContext copy) {
    return new CopyBuilder(nodes).from(copy);
  }

  @Override
  public SqlStatement visitCopyTo(CopyToContext copy) {
    return new CopyBuilder(nodes).to(copy);
  }

  @Override
  public SqlStatement visitCopyFrom(CopyFromContext copy) {
    return new CopyBuilder(nodes).from(copy);
  }
}
