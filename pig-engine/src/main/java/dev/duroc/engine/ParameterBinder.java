package dev.duroc.engine;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltype.SqlValueFormatter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Replaces a plan's dynamic parameters with literals. */
final class ParameterBinder extends RexShuttle {
  private final List<@Nullable Object> values;
  private final RexBuilder builder;

  /** The nodes already bound, so that a node with several consumers stays shared. */
  private final IdentityHashMap<RelNode, RelNode> bound = new IdentityHashMap<>();

  private ParameterBinder(List<@Nullable Object> values, RexBuilder builder) {
    this.values = values;
    this.builder = builder;
  }

  static List<RelNode> bind(List<RelNode> plans, List<@Nullable Object> values) {
    return values.isEmpty()
        ? plans
        : plans.stream()
            .map(p -> new ParameterBinder(values, p.getCluster().getRexBuilder()).bind(p))
            .toList();
  }

  private RelNode bind(RelNode plan) {
    return plan.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode node) {
            RelNode result = bound.get(node);
            if (result == null) {
              result = super.visit(node).accept(ParameterBinder.this);
              bound.put(node, result);
            }
            return result;
          }
        });
  }

  /**
   * A numeric parameter in a comparison keeps its exact value: {@code n < ?} with 1.5 is true for
   * 1.
   */
  @Override
  public RexNode visitCall(RexCall call) {
    if (call.getOperator() instanceof Subquery subquery) {
      return builder.makeCall(
          call.getType(),
          new Subquery(subquery.form(), subquery.comparison(), bind(subquery.plan())),
          visitList(call.getOperands()));
    } else if (!call.isA(SqlKind.BINARY_COMPARISON)) {
      return super.visitCall(call);
    }
    if (call.getOperands().stream().anyMatch(this::isTimestampForDate)) {
      return call.clone(
          call.getType(), call.getOperands().stream().map(this::asTimestamp).toList());
    }
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      if (operand instanceof RexDynamicParam parameter
          && SqlTypeUtil.isExactNumeric(parameter.getType())
          && values.get(parameter.getIndex()) instanceof Number number) {
        operands.add(builder.makeExactLiteral(new BigDecimal(number.toString())));
      } else {
        operands.add(operand.accept(this));
      }
    }
    return call.clone(call.getType(), operands);
  }

  private boolean isTimestampForDate(RexNode operand) {
    return operand instanceof RexDynamicParam parameter
        && parameter.getType().getSqlTypeName() == SqlTypeName.DATE
        && values.get(parameter.getIndex()) instanceof Long;
  }

  private RexNode asTimestamp(RexNode date) {
    RelDataTypeFactory types = builder.getTypeFactory();
    RelDataType timestamp = types.createSqlType(SqlTypeName.TIMESTAMP);
    return date instanceof RexDynamicParam parameter && isTimestampForDate(parameter)
        ? builder.makeAbstractCast(
            timestamp,
            builder.makeLiteral(
                SqlValueFormatter.write(
                    requireNonNull(values.get(parameter.getIndex())), SqlTypeName.TIMESTAMP)),
            false)
        : builder.makeCast(types.createTypeWithNullability(timestamp, true), date.accept(this));
  }

  @Override
  public RexNode visitDynamicParam(RexDynamicParam parameter) {
    if (isTimestampForDate(parameter)) {
      return builder.makeAbstractCast(parameter.getType(), asTimestamp(parameter), false);
    }
    Object value = values.get(parameter.getIndex());
    if (value instanceof BigDecimal && SqlTypeUtil.isIntType(parameter.getType())) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE,
              "parameter " + (parameter.getIndex() + 1) + " cannot be `" + value + "`")
          .because("the query treats it as an integer, and it does not fit")
          .fix("give it a type, as in `CAST(? AS DECIMAL(20, 4))`")
          .toException();
    }
    RexNode literal =
        value instanceof String text
            ? builder.makeLiteral(text)
            : builder.makeLiteral(value, parameter.getType());
    // The cast preserves the type that the plan was built with, but must not truncate a string.
    return value instanceof String && SqlTypeUtil.isCharacter(parameter.getType())
        ? builder.makeCall(parameter.getType(), SqlStdOperatorTable.COALESCE, List.of(literal))
        : builder.makeAbstractCast(parameter.getType(), literal, false);
  }
}
