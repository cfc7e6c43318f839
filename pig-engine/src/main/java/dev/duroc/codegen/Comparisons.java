package dev.duroc.codegen;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Primitives;
import dev.duroc.algebra.Elements;
import dev.duroc.algebra.Representation;
import dev.duroc.row.Decimal;
import dev.duroc.row.Slice;
import dev.duroc.value.ValueOrder;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.ExpressionType;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Generates comparisons, all in the order of {@link ValueOrder}. */
public final class Comparisons {
  /** Of two numbers, the one that comes earlier here is widened to the other. */
  private static final ImmutableList<Representation> WIDENING =
      ImmutableList.of(
          Representation.INT,
          Representation.LONG,
          Representation.BIG_INTEGER,
          Representation.BIG_DECIMAL,
          Representation.DECIMAL,
          Representation.FLOAT,
          Representation.DOUBLE);

  private Comparisons() {}

  /** The representation in which values of two types are compared. */
  public static Representation common(RelDataType leftType, RelDataType rightType) {
    Representation left = Representation.of(leftType);
    Representation right = Representation.of(rightType);
    if (left == right) {
      return left;
    } else if (!WIDENING.contains(left) || !WIDENING.contains(right)) {
      return Representation.ANY;
    }
    Representation wider = WIDENING.indexOf(left) > WIDENING.indexOf(right) ? left : right;
    return wider == Representation.FLOAT ? Representation.DOUBLE : wider;
  }

  static Value generate(RexCall call, ExpressionCompiler compiler, Block block) {
    List<RexNode> operands = call.getOperands();
    boolean strict = !call.isA(SqlKind.IS_DISTINCT_FROM) && !call.isA(SqlKind.IS_NOT_DISTINCT_FROM);
    if (strict && operands.stream().anyMatch(operand -> RexUtil.isNullLiteral(operand, true))) {
      return Value.nullOf(boolean.class); // As in PostgreSQL, the other side cannot then fail.
    }
    List<Value> values = compiler.compileAll(operands, block);
    Class<?> type = common(operands.get(0).getType(), operands.get(1).getType()).javaClass();
    if (type == String.class && values.stream().anyMatch(value -> value.type() == Slice.class)) {
      type = Slice.class;
    } else if (type == BigDecimal.class
        && values.stream().anyMatch(value -> value.type() == Decimal.class)) {
      type = Decimal.class;
    }
    Value left = convert(operands.get(0), values.get(0), type, compiler, block);
    Value right = convert(operands.get(1), values.get(1), type, compiler, block);
    Expression holds =
        Expressions.makeBinary(
            operator(call.getKind()),
            Elements.isPlainArray(operands.get(0).getType())
                ? Expressions.call(Elements.class, "compare", left.content(), right.content())
                : order(left.content(), right.content()),
            Expressions.constant(0));
    if (strict) {
      return Value.unlessNull(block, List.of(left, right), holds);
    }
    Expression nullsDecide =
        Expressions.makeBinary(
            operator(call.getKind()), block.keep(left.isNull()), block.keep(right.isNull()));
    return Value.of(
        block.keep(Expressions.condition(Logic.anyNull(List.of(left, right)), nullsDecide, holds)));
  }

  private static Value convert(
      RexNode operand, Value value, Class<?> type, ExpressionCompiler compiler, Block block) {
    return ExpressionCompiler.isConstant(operand)
        ? compiler.compileAs(operand, type, block)
        : value.as(type, block);
  }

  /** An int that is negative, zero or positive. */
  private static Expression order(Expression left, Expression right) {
    Class<?> type = (Class<?>) left.getType();
    if (type.isPrimitive()) {
      return Expressions.call(Primitives.wrap(type), "compare", left, right);
    } else if (type == Slice.class || type == Decimal.class) {
      return Expressions.call(left, "compareWith", right);
    } else if (type == BigDecimal.class) {
      return Expressions.call(left, "compareTo", right);
    }
    return Expressions.call(
        ValueOrder.class, type == String.class ? "compareText" : "compare", left, right);
  }

  private static ExpressionType operator(SqlKind kind) {
    return switch (kind) {
      case EQUALS, IS_NOT_DISTINCT_FROM -> ExpressionType.Equal;
      case NOT_EQUALS, IS_DISTINCT_FROM -> ExpressionType.NotEqual;
      case LESS_THAN -> ExpressionType.LessThan;
      case LESS_THAN_OR_EQUAL -> ExpressionType.LessThanOrEqual;
      case GREATER_THAN -> ExpressionType.GreaterThan;
      case GREATER_THAN_OR_EQUAL -> ExpressionType.GreaterThanOrEqual;
      default -> throw new IllegalStateException(kind + " is not a comparison");
    };
  }
}
