package dev.duroc.sql;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.validate.OuterColumnReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.jspecify.annotations.Nullable;

/** Converts subqueries in expressions to {@link Subquery} calls. */
final class SubqueryConverter {
  /**
   * A subquery that is being converted, with the values of the outer row that it has referenced so
   * far.
   */
  private record OpenSubquery(
      SqlValidatorScope outerScope, SqlRexContext outer, List<RexNode> values) {}

  private final Function<SqlNode, RelNode> plans;
  private final Deque<OpenSubquery> open = new ArrayDeque<>();
  private int correlationCount;

  SubqueryConverter(Function<SqlNode, RelNode> plans) {
    this.plans = plans;
  }

  /**
   * A count of correlated references, incremented whenever a subquery reads a column of an
   * enclosing query.
   */
  int correlationCount() {
    return correlationCount;
  }

  /**
   * Converts a subquery, or a correlated reference to a column of an enclosing query. Returns null
   * for any other node.
   */
  @Nullable RexNode convert(SqlNode node, SqlValidatorScope scope, SqlRexContext context) {
    if (node instanceof SqlIdentifier column) {
      return isOuter(column, scope)
          ? convertCorrelated(scope.fullyQualify(column).identifier)
          : null;
    } else if (OuterColumnReference.unwrap(node).isPresent()) {
      return context.convertExpression(OuterColumnReference.unwrap(node).orElseThrow());
    } else if (!(node instanceof SqlCall call)) {
      return null;
    } else {
      OpenSubquery outer = new OpenSubquery(scope, context, new ArrayList<>());
      return switch (call.getKind()) {
        case EXISTS -> call(Subquery.Form.EXISTS, call.operand(0), outer);
        case SCALAR_QUERY -> call(Subquery.Form.SCALAR, call.operand(0), outer);
        case ARRAY_QUERY_CONSTRUCTOR -> call(Subquery.Form.ARRAY, call.operand(0), outer);
        case IN, NOT_IN, SOME, ALL ->
            call.operand(1) instanceof SqlNodeList ? null : quantified(call, outer);
        default -> null;
      };
    }
  }

  private boolean isOuter(SqlIdentifier column, SqlValidatorScope scope) {
    if (open.isEmpty() || scope.getValidator().makeNullaryCall(column) != null) {
      return false;
    }
    SqlQualified qualified = scope.fullyQualify(column);
    SqlValidatorScope.ResolvedImpl outside = new SqlValidatorScope.ResolvedImpl();
    open.element()
        .outerScope()
        .resolve(
            qualified.prefix(),
            scope.getValidator().getCatalogReader().nameMatcher(),
            false,
            outside);
    return outside.count() == 1 && outside.only().namespace.equals(qualified.namespace);
  }

  private RexNode convertCorrelated(SqlIdentifier column) {
    correlationCount++;
    OpenSubquery subquery = open.pop();
    RexNode value = subquery.outer().convertExpression(column);
    open.push(subquery);
    if (!subquery.values().contains(value)) {
      subquery.values().add(value);
    }
    return Subquery.Outer.of(
        subquery.outer().getRexBuilder(), value.getType(), subquery.values().indexOf(value));
  }

  private RexNode quantified(SqlCall call, OpenSubquery subquery) {
    RexBuilder rex = subquery.outer().getRexBuilder();
    SqlKind comparison =
        call.getOperator() instanceof SqlQuantifyOperator quantifier
            ? quantifier.comparisonKind
            : SqlKind.EQUALS;
    SqlOperator operator =
        RelOptUtil.op(
            call.getKind() == SqlKind.ALL ? comparison.negateNullSafe() : comparison,
            SqlStdOperatorTable.EQUALS);
    SqlNode left = call.operand(0);
    List<SqlNode> values =
        left.getKind() == SqlKind.ROW ? ((SqlCall) left).getOperandList() : List.of(left);
    if (values.size() > 1 && operator.getKind() != SqlKind.EQUALS) {
      throw Diagnostic.unsupported(
              "comparing several values with ANY or ALL, other than as IN does")
          .toException();
    }
    List<RexNode> operands =
        new ArrayList<>(Lists.transform(values, subquery.outer()::convertExpression));
    RelNode plan = planOf(call.operand(1), subquery);
    boolean nullable =
        Iterables.any(
            Iterables.concat(
                RexUtil.types(operands), RelOptUtil.getFieldTypeList(plan.getRowType())),
            RelDataType::isNullable);
    operands.addAll(subquery.values());
    RelDataTypeFactory types = rex.getTypeFactory();
    RexNode some =
        rex.makeCall(
            types.createTypeWithNullability(types.createSqlType(SqlTypeName.BOOLEAN), nullable),
            new Subquery(Subquery.Form.SOME, operator, plan),
            operands);
    return call.isA(EnumSet.of(SqlKind.NOT_IN, SqlKind.ALL))
        ? rex.makeCall(SqlStdOperatorTable.NOT, some)
        : some;
  }

  private RexNode call(Subquery.Form form, SqlNode query, OpenSubquery subquery) {
    RelNode plan = planOf(query, subquery);
    RelDataTypeFactory types = plan.getCluster().getTypeFactory();
    RelDataType first = plan.getRowType().getFieldList().get(0).getType();
    RelDataType type =
        switch (form) {
          case SCALAR -> types.createTypeWithNullability(first, true);
          case ARRAY ->
              types.createArrayType(
                  plan.getRowType().getFieldCount() == 1 ? first : plan.getRowType(), -1);
          default -> types.createSqlType(SqlTypeName.BOOLEAN);
        };
    return subquery
        .outer()
        .getRexBuilder()
        .makeCall(type, new Subquery(form, SqlStdOperatorTable.EQUALS, plan), subquery.values());
  }

  private RelNode planOf(SqlNode query, OpenSubquery subquery) {
    open.push(subquery);
    RelNode plan = plans.apply(query);
    open.pop();
    return plan;
  }
}
