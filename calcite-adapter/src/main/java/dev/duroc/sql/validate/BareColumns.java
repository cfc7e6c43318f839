package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.sql.macro.MacroExpander;
import dev.duroc.sql.rewrite.ColumnReferenceReplacer;
import dev.duroc.sql.rewrite.SqlNodeFactory;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the columns that a grouped query selects without grouping them, as MariaDB and SQLite
 * allow. Each takes its value from one row of the group, the same for all.
 */
final class BareColumns extends SqlShuttle {
  private final SelectScope scope;
  private final SqlSelect select;
  private final Dialect dialect;
  private final List<SqlNode> keys = new ArrayList<>();
  private final List<SqlCall> extremes = new ArrayList<>();

  private BareColumns(SelectScope scope, Dialect dialect) {
    this.scope = scope;
    this.select = scope.getNode();
    this.dialect = dialect;
  }

  /** Rewrites an aggregate query whose FROM has been validated. */
  static void aggregate(SelectScope scope, Dialect dialect) {
    new BareColumns(scope, dialect).rewrite();
  }

  private void rewrite() {
    SqlNodeList items = select.getSelectList();
    List<SqlNode> expanded =
        items.stream()
            .flatMap(
                item ->
                    item instanceof SqlIdentifier star && star.isStar()
                        ? FunctionalDependencies.expandStar(star, scope)
                        : Stream.of(item))
            .toList();
    items.clear();
    items.addAll(expanded);
    Optional.ofNullable(select.getGroup()).ifPresent(this::addKey);
    if (dialect.has(Feature.BARE_COLUMNS_FOLLOW_EXTREME)) {
      Stream.of(items, select.getOrderList(), select.getHaving()).forEach(this::findExtremes);
    }
    items.replaceAll(this::item);
    Optional.ofNullable(select.getHaving())
        .ifPresent(
            having ->
                select.setHaving(
                    apply(
                        dialect.has(Feature.HAVING_FILTERS_RESULT)
                            ? withAliases(having)
                            : having)));
    Optional.ofNullable(select.getOrderList())
        .ifPresent(
            order ->
                order.replaceAll(
                    key ->
                        SqlNodeFactory.stripDirection(key) instanceof SqlIdentifier name
                                && SqlNodeFactory.aliased(name, select).isPresent()
                            ? key
                            : apply(key)));
  }

  private void addKey(SqlNode key) {
    List<SqlNode> items = select.getSelectList();
    if (key instanceof SqlNodeList list) {
      list.forEach(this::addKey);
    } else if (key instanceof SqlCall sets
        && sets.isA(EnumSet.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS, SqlKind.ROW))) {
      sets.getOperandList().forEach(this::addKey);
    } else if (key instanceof SqlNumericLiteral number
        && number.intValue(false) >= 1
        && number.intValue(false) <= items.size()) {
      keys.add(qualified(SqlUtil.stripAs(items.get(number.intValue(false) - 1))));
    } else {
      keys.add(
          qualified(
              ColumnReferenceReplacer.replace(
                  key,
                  name ->
                      column(name).isPresent()
                          ? name
                          : SqlNodeFactory.aliased(name, select).orElse(name))));
    }
  }

  private void findExtremes(@Nullable SqlNode node) {
    if (node instanceof SqlNodeList list) {
      list.forEach(this::findExtremes);
    } else if (node instanceof SqlCall call
        && call.getOperator().getName().matches("(?i)MIN|MAX")) {
      extremes.add(call);
    } else if (node instanceof SqlCall call
        && !call.isA(SqlKind.QUERY)
        && !call.isA(MacroExpander.DECORATIONS)) {
      call.getOperandList().forEach(this::findExtremes);
    }
  }

  private SqlNode item(SqlNode item) {
    SqlNode value = apply(SqlUtil.stripAs(item));
    String alias = SqlValidatorUtil.alias(item);
    return value.equals(SqlUtil.stripAs(item))
        ? item
        : alias == null
            ? value
            : SqlStdOperatorTable.AS.createCall(
                item.getParserPosition(),
                value,
                new SqlIdentifier(alias, item.getParserPosition()));
  }

  /** Outside aggregates, a name in MySQL's HAVING is a group key, or else an alias. */
  private SqlNode withAliases(SqlNode having) {
    return requireNonNull(
        having.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier name) {
                return isKey(name) ? name : SqlNodeFactory.aliased(name, select).orElse(name);
              }

              @Override
              public @Nullable SqlNode visit(SqlCall call) {
                return isOpaque(call) ? call : super.visit(call);
              }
            }));
  }

  private SqlNode apply(SqlNode expression) {
    return requireNonNull(expression.accept(this));
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    if (column(name).isEmpty() || isKey(name)) {
      return name;
    }
    SqlParserPos at = name.getParserPosition();
    if (extremes.isEmpty()) {
      // Of equal keys, MIN_BY takes the first.
      return ListAggregate.MIN_BY
          .operator()
          .createCall(at, name, SqlLiteral.createExactNumeric("0", at));
    }
    SqlCall extreme = Util.last(extremes);
    return ListAggregate.valueOf(Ascii.toUpperCase(extreme.getOperator().getName()) + "_BY")
        .operator()
        .createCall(at, name, extreme.operand(0));
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    if (call.getKind() == SqlKind.OVER) {
      // A window function reads the groups, so its own arguments may be bare.
      SqlCall function = call.operand(0);
      return call.getOperator()
          .createCall(call.getParserPosition(), super.visit(function), apply(call.operand(1)));
    }
    return isOpaque(call) || isKey(call) ? call : super.visit(call);
  }

  private static boolean isOpaque(SqlCall call) {
    return call.isA(SqlKind.QUERY)
        || call.isA(EnumSet.of(SqlKind.SCALAR_QUERY, SqlKind.FILTER, SqlKind.WITHIN_GROUP))
        || OperatorTable.isAggregate(call.getOperator());
  }

  private boolean isKey(SqlNode expression) {
    SqlNode full = qualified(expression);
    return keys.stream().anyMatch(key -> key.equalsDeep(full, Litmus.IGNORE));
  }

  private SqlNode qualified(SqlNode expression) {
    return requireNonNull(
        expression.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier name) {
                return column(name).map(found -> found.identifier).orElse(name);
              }

              @Override
              public @Nullable SqlNode visit(SqlCall call) {
                return call.isA(SqlKind.QUERY) ? call : super.visit(call);
              }
            }));
  }

  private Optional<SqlQualified> column(SqlIdentifier name) {
    return name.isStar() ? Optional.empty() : FunctionalDependencies.column(name, scope);
  }
}
