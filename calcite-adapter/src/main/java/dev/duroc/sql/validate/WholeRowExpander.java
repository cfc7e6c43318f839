package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.WholeRow;
import dev.duroc.sql.rewrite.SelectItemNamer;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the references to a table's whole row, {@code t} or {@code t.*} as a value, with calls
 * to {@link WholeRow}. A bare name is such a reference only if no column has that name.
 */
final class WholeRowExpander extends SqlShuttle {
  private final SqlValidatorScope scope;
  private final ParsedSql parsed;
  private final SqlNameMatcher matcher;

  /** The names that refer to tables, less those that the SELECT list has taken over. */
  private final Set<String> tables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  WholeRowExpander(SqlValidatorScope scope, ParsedSql parsed) {
    this.scope = scope;
    this.parsed = parsed;
    this.matcher = scope.getValidator().getCatalogReader().nameMatcher();
    List<SqlMoniker> aliases = new ArrayList<>();
    scope.findAliases(aliases);
    aliases.forEach(alias -> tables.add(Util.last(alias.getFullyQualifiedNames())));
  }

  /** Rewrites the clauses of a SELECT whose FROM has been validated. */
  void rewrite(SqlSelect select) {
    SqlNodeList items = select.getSelectList();
    items.replaceAll(this::item);
    Optional.ofNullable(select.getWhere()).ifPresent(where -> select.setWhere(expand(where)));
    items.stream().map(SqlValidatorUtil::alias).filter(Objects::nonNull).forEach(tables::remove);
    Optional.ofNullable(select.getHaving()).ifPresent(having -> select.setHaving(expand(having)));
    Stream.of(select.getGroup(), select.getOrderList())
        .filter(Objects::nonNull)
        .forEach(keys -> keys.replaceAll(this::expand));
  }

  private SqlNode item(SqlNode item) {
    if (!(item instanceof SqlIdentifier name)) {
      return expand(item);
    }
    return name.isStar() || table(name).isEmpty()
        ? name
        : SqlValidatorUtil.addAlias(visit(name), name.getSimple());
  }

  SqlNode expand(SqlNode expression) {
    return requireNonNull(expression.accept(this));
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    if (table(name).filter(WholeRowExpander::isScalarFunction).isPresent()) {
      return columns(name).get(0);
    }
    List<SqlNode> operands = operands(name);
    return operands.isEmpty()
        ? name
        : WholeRow.FUNCTION.createCall(name.getParserPosition(), operands);
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    if (call.isA(SqlKind.QUERY) || call instanceof SqlWindow) {
      return call;
    } else if (call.isA(EnumSet.of(SqlKind.AS, SqlKind.DOT, SqlKind.OVER))) {
      call.setOperand(0, expand(call.operand(0)));
      return call;
    } else if (call.isA(EnumSet.of(SqlKind.IS_NULL, SqlKind.IS_NOT_NULL))
        && call.operand(0) instanceof SqlIdentifier name
        && !columns(name).isEmpty()) {
      // A row is null if all its fields are, and not null if none is.
      return columns(name).stream()
          .<SqlNode>map(column -> call.getOperator().createCall(at, column))
          .reduce((all, next) -> SqlStdOperatorTable.AND.createCall(at, all, next))
          .orElseThrow();
    } else if (call.getKind() == SqlKind.ROW
        && call.getOperandList().stream().anyMatch(this::isStar)) {
      return expand(
          call.getOperator()
              .createCall(
                  at,
                  call.getOperandList().stream()
                      .flatMap(
                          field ->
                              isStar(field)
                                  ? columns((SqlIdentifier) field).stream()
                                  : Stream.of(field))
                      .toList()));
    }
    return super.visit(call);
  }

  /** Whether a table is a function with one column, whose alias then stands for that column. */
  private static boolean isScalarFunction(SqlValidatorScope.Resolve table) {
    return table.namespace.getNode() instanceof TableAlias alias
        && alias.operand(0).getKind() == SqlKind.UNNEST
        && table.namespace.getRowType().getFieldCount() == 1;
  }

  private boolean isStar(SqlNode node) {
    return node instanceof SqlIdentifier name && name.isStar() && !columns(name).isEmpty();
  }

  /** The table whose row a name refers to, if it does. */
  private Optional<SqlValidatorScope.Resolve> table(SqlIdentifier name) {
    String first = name.names.get(0);
    if (!tables.contains(first)
        || name.names.size() != (name.isStar() ? 2 : 1)
        || (!name.isStar() && isColumn(name))) {
      return Optional.empty();
    }
    SqlValidatorScope.ResolvedImpl resolved = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(List.of(first), matcher, false, resolved);
    return resolved.count() == 1 ? Optional.of(resolved.only()) : Optional.empty();
  }

  private boolean isColumn(SqlIdentifier name) {
    return !scope.findQualifyingTableNames(name.getSimple(), name, matcher).isEmpty()
        || ElementAliases.resolves(name, scope);
  }

  private List<SqlIdentifier> columns(SqlIdentifier name) {
    return table(name).stream()
        .flatMap(table -> table.namespace.getRowType().getFieldNames().stream())
        .filter(column -> !WholeRow.isHidden(column))
        .map(
            column ->
                new SqlIdentifier(List.of(name.names.get(0), column), name.getParserPosition()))
        .toList();
  }

  /** The operands of the call that a name stands for, or none if it is no such reference. */
  private List<SqlNode> operands(SqlIdentifier name) {
    SqlValidatorScope.Resolve table = table(name).orElse(null);
    if (table == null) {
      return List.of();
    }
    SqlParserPos at = name.getParserPosition();
    List<SqlNode> operands = new ArrayList<>();
    operands.add(SqlLiteral.createBoolean(mayBePadding(name, table), at));
    for (SqlIdentifier column : columns(name)) {
      operands.add(
          SqlLiteral.createCharString(SelectItemNamer.displayName(column.names.get(1)), at));
      operands.add(column);
    }
    return operands;
  }

  /**
   * Whether an outer join may pad the table. Padding is recognised by all its columns being NULL,
   * so a join's condition or the table's declaration must rule out a real row like that.
   */
  private boolean mayBePadding(SqlIdentifier name, SqlValidatorScope.Resolve table) {
    String alias = name.names.get(0);
    SqlNode owner = table.scope.getNode();
    if (owner.equals(scope.getNode()) && owner instanceof SqlJoin join) {
      // A join's own condition is evaluated before it pads any row.
      owner = contains(join.getLeft(), alias) ? join.getLeft() : join.getRight();
    }
    SqlValidatorTable stored = table.namespace.getTable();
    boolean padded = false;
    boolean distinguishable =
        stored != null
            && stored.getRowType().getFieldList().stream()
                .anyMatch(column -> !column.getType().isNullable());
    for (SqlNode from = owner instanceof SqlSelect select ? select.getFrom() : owner;
        from instanceof SqlJoin join; ) {
      boolean left = contains(join.getLeft(), alias);
      JoinType type = join.getJoinType();
      padded |= left ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
      boolean preserved = left ? type.generatesNullsOnRight() : type.generatesNullsOnLeft();
      distinguishable |= !preserved && needsValue(join.getCondition(), alias);
      from = left ? join.getLeft() : join.getRight();
    }
    if (padded && !distinguishable) {
      throw Diagnostic.unsupported("the whole row of a table on this side of an outer join")
          .at(parsed.span(name))
          .because("a row of NULLs could not be told from no row")
          .fix("use a column of `" + alias + "`, or compare one in ON")
          .toException();
    }
    return padded;
  }

  private static boolean contains(SqlNode from, String alias) {
    return from instanceof SqlJoin join
        ? contains(join.getLeft(), alias) || contains(join.getRight(), alias)
        : alias.equalsIgnoreCase(SqlValidatorUtil.alias(from));
  }

  /** Whether a condition can hold only if some column of the table is not NULL. */
  private static boolean needsValue(@Nullable SqlNode condition, String alias) {
    if (!(condition instanceof SqlCall call)) {
      return false;
    } else if (call.getKind() == SqlKind.AND) {
      return call.getOperandList().stream().anyMatch(part -> needsValue(part, alias));
    }
    return (call.isA(SqlKind.ORDER_COMPARISON) || call.isA(SqlKind.BINARY_EQUALITY))
        && call.getOperandList().stream()
            .map(
                side ->
                    side.getKind() == SqlKind.CAST ? ((SqlCall) side).<SqlNode>operand(0) : side)
            .anyMatch(
                side ->
                    side instanceof SqlIdentifier column
                        && !column.isSimple()
                        && column.names.get(0).equalsIgnoreCase(alias));
  }
}
