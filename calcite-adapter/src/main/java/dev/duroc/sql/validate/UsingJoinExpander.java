package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.FunctionRegistry;
import dev.duroc.sql.rewrite.ColumnReferenceReplacer;
import dev.duroc.sql.rewrite.SqlNodeFactory;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Expands USING and NATURAL joins: the join gets an ON condition, and each reference to a merged
 * column is replaced with the expression that it denotes. Calcite resolves merged columns in only
 * some clauses, and for only one join.
 */
final class UsingJoinExpander {
  /**
   * A column of a FROM clause, as {@code *} expands it.
   *
   * @param tables those whose columns it stands for
   */
  private record Column(
      String name,
      RelDataType type,
      Function<SqlParserPos, SqlNode> expression,
      boolean merged,
      Set<SqlValidatorNamespace> tables) {}

  private final SqlValidatorImpl validator;
  private final ParsedSql parsed;
  private final Map<SqlNode, List<Column>> columnsOfJoins = new HashMap<>();
  private final List<Column> mergedColumns = new ArrayList<>();

  UsingJoinExpander(SqlValidatorImpl validator, ParsedSql parsed) {
    this.validator = validator;
    this.parsed = parsed;
  }

  boolean hasSeen(SqlJoin join) {
    return columnsOfJoins.containsKey(join);
  }

  /** Rewrites a join whose two sides have been validated. */
  void rewrite(SqlJoin join) {
    List<Column> left = new ArrayList<>(columnsOf(join.getLeft()));
    List<Column> right = new ArrayList<>(columnsOf(join.getRight()));
    List<Column> columns = new ArrayList<>();
    SqlNode original = join.getCondition();
    SqlParserPos at = (original == null ? join : original).getParserPosition();
    if ((join.isNatural() && original == null)
        || (!join.isNatural() && original instanceof SqlNodeList)) {
      SqlNode condition = SqlLiteral.createBoolean(true, at);
      for (String name :
          original instanceof SqlNodeList using
              ? SqlIdentifier.simpleNames(using)
              : shared(left, right)) {
        Column one = take(name, left, "left", at);
        Column other = take(name, right, "right", at);
        SqlNode equal =
            SqlStdOperatorTable.EQUALS.createCall(
                at, one.expression().apply(at), other.expression().apply(at));
        condition =
            columns.isEmpty() ? equal : SqlStdOperatorTable.AND.createCall(at, condition, equal);
        columns.add(merge(one, other, join.getJoinType()));
      }
      mergedColumns.addAll(columns);
      join.setOperand(1, SqlLiteral.createBoolean(false, at));
      join.setOperand(4, JoinConditionType.ON.symbol(at));
      join.setOperand(5, condition);
    } else if (original != null) {
      List<Column> both = Stream.concat(left.stream(), right.stream()).toList();
      SqlNode condition = resolve(original, withoutEarlierItems(join, both));
      join.setOperand(5, resolveOuter(condition, validator.getJoinScope(join)));
    }
    columns.addAll(left);
    columns.addAll(right);
    columnsOfJoins.put(join, columns);
  }

  /** Rewrites the other clauses of a SELECT whose FROM has been validated. */
  void rewrite(SqlSelect select) {
    if (mergedColumns.isEmpty()) {
      return;
    }
    rewriteOwn(select);
    SqlValidatorScope scope = validator.getWhereScope(select);
    select
        .getSelectList()
        .replaceAll(
            item -> {
              SqlNode resolved = resolveOuter(item, scope);
              return item instanceof SqlIdentifier name && !resolved.equals(item)
                  ? SqlValidatorUtil.addAlias(resolved, name.getSimple())
                  : resolved;
            });
    Optional.ofNullable(select.getWhere())
        .ifPresent(where -> select.setWhere(resolveOuter(where, scope)));
    Optional.ofNullable(select.getHaving())
        .ifPresent(having -> select.setHaving(resolveOuter(having, scope)));
  }

  /** Rewrites the arguments of UNNEST, or a row of VALUES. */
  void rewriteOperands(SqlCall call, SqlValidatorScope scope) {
    for (int i = 0; i < call.operandCount() && !mergedColumns.isEmpty(); i++) {
      call.setOperand(i, resolveOuter(call.operand(i), scope));
    }
  }

  /** Replaces the names of merged columns that an expression sees from a subquery or LATERAL. */
  private SqlNode resolveOuter(SqlNode expression, SqlValidatorScope scope) {
    if (mergedColumns.isEmpty()) {
      return expression;
    }
    return ColumnReferenceReplacer.replace(
        expression,
        name -> {
          List<Column> candidates = named(name.getSimple(), mergedColumns);
          Set<SqlValidatorNamespace> tables =
              candidates.isEmpty() ? Set.of() : tablesWith(name.getSimple(), scope);
          return candidates.stream()
              .filter(column -> column.tables().equals(tables))
              .findFirst()
              .map(column -> column.expression().apply(name.getParserPosition()))
              .orElse(name);
        });
  }

  /** The tables that have a column, in the innermost scope where any does. */
  private static Set<SqlValidatorNamespace> tablesWith(String name, SqlValidatorScope innermost) {
    for (SqlValidatorScope scope = innermost;
        scope instanceof DelegatingScope level;
        scope = level.getParent()) {
      if (level instanceof ListScope list) {
        Set<SqlValidatorNamespace> tables =
            list.getChildren().stream()
                .filter(table -> table.getRowType().getField(name, false, false) != null)
                .collect(toSet());
        if (!tables.isEmpty()) {
          return tables;
        }
      }
    }
    return Set.of();
  }

  private void rewriteOwn(SqlSelect select) {
    List<Column> columns = columnsOfJoins.getOrDefault(select.getFrom(), List.of());
    if (columns.stream().noneMatch(Column::merged)) {
      return;
    }
    List<SqlNode> items =
        select.getSelectList().stream().flatMap(item -> items(item, columns)).toList();
    select.getSelectList().clear();
    select.getSelectList().addAll(items);
    Optional.ofNullable(select.getWhere())
        .ifPresent(where -> select.setWhere(resolve(where, columns)));
    Optional.ofNullable(select.getHaving())
        .ifPresent(having -> select.setHaving(resolve(having, columns)));
    Optional.ofNullable(select.getGroup())
        .ifPresent(keys -> keys.replaceAll(key -> resolve(key, columns)));
    Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    items.stream().map(SqlValidatorUtil::alias).filter(Objects::nonNull).forEach(aliases::add);
    Optional.ofNullable(select.getOrderList())
        .ifPresent(
            keys ->
                keys.replaceAll(
                    key ->
                        SqlNodeFactory.stripDirection(key) instanceof SqlIdentifier name
                                && aliases.contains(name.toString())
                            ? key
                            : resolve(key, columns)));
  }

  /**
   * The columns that a join's condition sees. If the parser has regrouped a comma, those before it
   * are hidden, and the others must be qualified to stay clear of them.
   */
  private List<Column> withoutEarlierItems(SqlJoin join, List<Column> columns) {
    for (SqlNode left = join.getLeft(); left instanceof SqlJoin inner; left = inner.getLeft()) {
      if (inner.getJoinType() == JoinType.COMMA) {
        return columns.stream()
            .skip(columnsOf(inner.getLeft()).size())
            .map(
                column ->
                    new Column(
                        column.name(), column.type(), column.expression(), true, column.tables()))
            .toList();
      }
    }
    return columns;
  }

  private static Stream<SqlNode> items(SqlNode item, List<Column> columns) {
    SqlParserPos at = item.getParserPosition();
    if (item instanceof SqlIdentifier name && name.names.size() == 1) {
      return name.isStar()
          ? columns.stream()
              .map(
                  column -> SqlValidatorUtil.addAlias(column.expression().apply(at), column.name()))
          : Stream.of(SqlValidatorUtil.addAlias(resolve(item, columns), name.getSimple()));
    }
    return Stream.of(resolve(item, columns));
  }

  private static SqlNode resolve(SqlNode expression, List<Column> columns) {
    return ColumnReferenceReplacer.replace(
        expression,
        name -> {
          List<Column> found = named(name.getSimple(), columns);
          return found.size() == 1 && found.get(0).merged()
              ? found.get(0).expression().apply(name.getParserPosition())
              : name;
        });
  }

  /** The merged column has the common type, where the two types differ. */
  private Column merge(Column left, Column right, JoinType type) {
    RelDataType common =
        validator.getTypeFactory().leastRestrictive(List.of(left.type(), right.type()));
    boolean rightFirst =
        type == JoinType.RIGHT
            || (type == JoinType.INNER && isWidened(left, common) && !needsCast(right, common));
    Column first = rightFirst ? right : left;
    Column second = rightFirst ? left : right;
    Set<SqlValidatorNamespace> tables = Sets.union(left.tables(), right.tables()).immutableCopy();
    if (type != JoinType.FULL && isWidened(first, common)) {
      return new Column(
          left.name(),
          requireNonNull(common),
          at ->
              SqlStdOperatorTable.CAST.createCall(
                  at,
                  first.expression().apply(at),
                  SqlTypeUtil.convertTypeToSpec(requireNonNull(common))),
          true,
          tables);
    }
    return type == JoinType.FULL
        ? new Column(
            left.name(),
            requireNonNullElse(common, first.type()),
            at ->
                FunctionRegistry.named("COALESCE")
                    .createCall(at, first.expression().apply(at), second.expression().apply(at)),
            true,
            tables)
        : new Column(left.name(), first.type(), first.expression(), true, tables);
  }

  /** To PostgreSQL, a DECIMAL with a precision is not of the common type, which has none. */
  private static boolean needsCast(Column column, @Nullable RelDataType common) {
    return isWidened(column, common)
        || (SqlTypeUtil.isDecimal(column.type())
            && !DurocTypeSystem.isUnconstrained(column.type()));
  }

  private static boolean isWidened(Column column, @Nullable RelDataType common) {
    return common != null
        && (SqlTypeUtil.isNumeric(column.type()) || SqlTypeUtil.isDatetime(column.type()))
        && common.getSqlTypeName() != column.type().getSqlTypeName()
        && !SqlTypeUtil.isCharacter(common);
  }

  private List<Column> columnsOf(SqlNode from) {
    List<Column> known = columnsOfJoins.get(from);
    if (known != null) {
      return known;
    }
    String table = Objects.toString(SqlValidatorUtil.alias(from), "");
    SqlValidatorNamespace namespace = requireNonNull(validator.getNamespace(from));
    return namespace.getRowType().getFieldList().stream()
        .map(
            field ->
                new Column(
                    field.getName(),
                    field.getType(),
                    at -> new SqlIdentifier(List.of(table, field.getName()), at),
                    false,
                    Set.of(namespace)))
        .toList();
  }

  private static List<String> shared(List<Column> left, List<Column> right) {
    return left.stream().map(Column::name).filter(name -> !named(name, right).isEmpty()).toList();
  }

  private static List<Column> named(String name, List<Column> columns) {
    return Identifiers.matching(name, columns, Column::name);
  }

  private Column take(String name, List<Column> columns, String side, SqlParserPos at) {
    List<Column> found = named(name, columns);
    if (found.size() != 1) {
      throw Diagnostic.error(
              found.isEmpty() ? ErrorCode.UNKNOWN_FIELD : ErrorCode.AMBIGUOUS_FIELD,
              "the "
                  + side
                  + " side of the join has "
                  + (found.isEmpty() ? "no" : "more than one")
                  + " column named `"
                  + name
                  + "`")
          .at(parsed.span(at))
          .fix("say which columns match: `ON a.x = b.y`")
          .toException();
    }
    columns.remove(found.get(0));
    return found.get(0);
  }
}
