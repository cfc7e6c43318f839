package dev.duroc.codegen;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Primitives;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.Slice;
import dev.duroc.value.ValueComparator;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.ExpressionType;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Generates comparisons, which all follow the ordering of {@link ValueComparator}. */
public final class ComparisonGenerator {
  /**
   * The numeric types in widening order: when two are compared, the earlier is widened to the
   * later.
   */
  private static final ImmutableList<PhysicalType> WIDENING =
      ImmutableList.of(
          PhysicalType.INT,
          PhysicalType.LONG,
          PhysicalType.BIG_INTEGER,
          PhysicalType.BIG_DECIMAL,
          PhysicalType.DECIMAL,
          PhysicalType.FLOAT,
          PhysicalType.DOUBLE);

  private ComparisonGenerator() {}

  /** The representation in which values of two types are compared. */
  public static PhysicalType commonType(RelDataType leftType, RelDataType rightType) {
    PhysicalType left = PhysicalType.of(leftType);
    PhysicalType right = PhysicalType.of(rightType);
    if (left == right) {
      return left;
    } else if (!WIDENING.contains(left) || !WIDENING.contains(right)) {
      return PhysicalType.ANY;
    }
    PhysicalType wider = WIDENING.indexOf(left) > WIDENING.indexOf(right) ? left : right;
    return wider == PhysicalType.FLOAT ? PhysicalType.DOUBLE : wider;
  }

  static GeneratedValue generate(RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    List<RexNode> operands = call.getOperands();
    boolean strict = !call.isA(SqlKind.IS_DISTINCT_FROM) && !call.isA(SqlKind.IS_NOT_DISTINCT_FROM);
    if (strict && operands.stream().anyMatch(operand -> RexUtil.isNullLiteral(operand, true))) {
      return GeneratedValue.nullOf(
          boolean.class); // As in PostgreSQL, the other operand is skipped, so it cannot fail.
    }
    List<GeneratedValue> values = compiler.compileAll(operands, block);
    Class<?> type = commonType(operands.get(0).getType(), operands.get(1).getType()).javaClass();
    if (type == String.class && values.stream().anyMatch(value -> value.type() == Slice.class)) {
      type = Slice.class;
    } else if (type == BigDecimal.class
        && values.stream().anyMatch(value -> value.type() == MutableDecimal.class)) {
      type = MutableDecimal.class;
    }
    GeneratedValue left = convert(operands.get(0), values.get(0), type, compiler, block);
    GeneratedValue right = convert(operands.get(1), values.get(1), type, compiler, block);
    Expression comparison =
        Expressions.makeBinary(
            operator(call.getKind()),
            SqlArrays.isPlainArray(operands.get(0).getType())
                ? Expressions.call(SqlArrays.class, "compare", left.content(), right.content())
                : type == Slice.class && call.isA(EnumSet.of(SqlKind.EQUALS, SqlKind.NOT_EQUALS))
                    ? Expressions.call(left.content(), "differsFrom", right.content())
                    : compare(left.content(), right.content()),
            Expressions.constant(0));
    if (strict) {
      return GeneratedValue.unlessNull(block, List.of(left, right), comparison);
    }
    Expression nullComparison =
        Expressions.makeBinary(
            operator(call.getKind()),
            block.toVariable(left.isNull()),
            block.toVariable(right.isNull()));
    return GeneratedValue.of(
        block.toVariable(
            Expressions.condition(
                BooleanExpressions.anyNull(List.of(left, right)), nullComparison, comparison)));
  }

  private static GeneratedValue convert(
      RexNode operand,
      GeneratedValue value,
      Class<?> type,
      ExpressionCompiler compiler,
      CodeBlock block) {
    return ExpressionCompiler.isConstant(operand)
        ? compiler.compileAs(operand, type, block)
        : value.as(type, block);
  }

  /** Generates a three-way comparison, whose int result is negative, zero or positive. */
  private static Expression compare(Expression left, Expression right) {
    Class<?> type = (Class<?>) left.getType();
    if (type.isPrimitive()) {
      return Expressions.call(Primitives.wrap(type), "compare", left, right);
    } else if (type == Slice.class || type == MutableDecimal.class) {
      return Expressions.call(left, "compareWith", right);
    } else if (type == BigDecimal.class) {
      return Expressions.call(left, "compareTo", right);
    }
    return Expressions.call(
        ValueComparator.class, type == String.class ? "compareText" : "compare", left, right);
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
