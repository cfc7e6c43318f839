package dev.duroc.translate.pig.plan;

import com.google.common.primitives.Ints;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sql.function.aggregate.ReducibleAggregate;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.RexTranslator;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;

/**
 * Rewrites the window functions that piggybank's {@code Over} lacks, or gets wrong, in terms of
 * other window functions.
 */
public final class WindowFunctionRewriter {
  /** A function's replacement, with an explanation for the script's reader if it is not obvious. */
  record Formula(RexNode value, NodeComment explanation) {}

  private final RexOver over;
  private final PigWindowSpec spec;
  private final RelBuilder builder;
  private final RexNode one;

  private WindowFunctionRewriter(RexOver over, PigWindowSpec spec, RelBuilder builder) {
    this.over = over;
    this.spec = spec;
    this.builder = builder;
    this.one = builder.literal(1);
  }

  /**
   * Restores a window's SUM, which Calcite expands to {@code CASE WHEN COUNT(x) > 0 THEN SUM(x)
   * END}.
   */
  static List<RexNode> asWritten(List<RexNode> expressions) {
    return RexTrees.replacing(
            part ->
                part instanceof RexCall choice
                        && choice.isA(SqlKind.CASE)
                        && choice.operandCount() == 3
                        && choice.getOperands().get(0) instanceof RexCall condition
                        && condition.isA(SqlKind.GREATER_THAN)
                        && condition.getOperands().get(0) instanceof RexOver count
                        && count.isA(SqlKind.COUNT)
                        && RexUtil.removeCast(choice.getOperands().get(1)) instanceof RexOver sum
                        && sum.isA(SqlKind.SUM)
                        && sum.getWindow().equals(count.getWindow())
                        && sum.getOperands().equals(count.getOperands())
                        && SqlCasts.constant(condition.getOperands().get(1)) instanceof Number least
                        && least.doubleValue() == 0
                        && RexUtil.isNullLiteral(choice.getOperands().get(2), true)
                    ? sum
                    : null)
        .apply(expressions);
  }

  public static boolean isAggregate(SqlAggFunction function) {
    return !function.requiresOver();
  }

  /**
   * Rewrites a function over {@code spec}, which must be equivalent to the function's own window.
   */
  static Formula reduce(RexOver over, PigWindowSpec spec, RelBuilder builder) {
    if (over.ignoreNulls()) {
      throw RexTranslator.unsupported("IGNORE NULLS").toException();
    }
    return new WindowFunctionRewriter(over, spec, builder).reduce();
  }

  private Formula reduce() {
    return switch (over.getKind()) {
      case ROW_NUMBER -> plain(rowNumber());
      case RANK, DENSE_RANK -> plain(rank(over.getAggOperator()));
      case PERCENT_RANK ->
          formula(
              choose(
                  builder.equals(partitionSize(), one),
                  builder.literal(0),
                  ratio(minus(rank(SqlStdOperatorTable.RANK), one), minus(partitionSize(), one))),
              "PERCENT_RANK is (rank - 1) / (rows - 1), and 0 for a row that is alone.");
      case CUME_DIST ->
          formula(
              ratio(
                  plus(
                      minus(rank(SqlStdOperatorTable.RANK), one),
                      spec.peers().count(builder, SqlStdOperatorTable.COUNT)),
                  partitionSize()),
              "CUME_DIST is the share of the rows that come before a row or tie with it. Over's ignores ties.");
      case NTILE ->
          formula(
              ntile(),
              "NTILE follows from a row's number and the count. SQL fills the first tiles first, and Over's does not.");
      case LAG, LEAD -> plain(lagOrLead());
      case FIRST_VALUE, LAST_VALUE -> firstOrLastValue();
      case NTH_VALUE -> nthValue();
      default -> plain(aggregate());
    };
  }

  private RexNode aggregate() {
    boolean peersOnly =
        spec.unit() == PigWindowSpec.Unit.GROUPS
            && spec.surroundsCurrentRow()
            && spec.first().isCurrentRow()
            && spec.last().isCurrentRow();
    boolean ordered = over.getAggOperator() instanceof ReducibleAggregate;
    PigWindowSpec rows =
        peersOnly
            ? spec.peers()
            : spec.isWhole() && !ordered ? PigWindowSpec.whole(spec.partition(), List.of()) : spec;
    RelDataType type =
        over.isA(SqlKind.COUNT)
            ? over.getType()
            : builder.getTypeFactory().createTypeWithNullability(over.getType(), true);
    if (over.isA(SqlKind.AVG)
        && !over.isDistinct()
        && !rows.isWhole()
        && rows.unit() == PigWindowSpec.Unit.GROUPS
        && rows.surroundsCurrentRow()) {
      RexNode value = over.getOperands().get(0);
      RelDataType total =
          builder
              .getTypeFactory()
              .getTypeSystem()
              .deriveSumType(builder.getTypeFactory(), value.getType());
      RexNode sum =
          rows.apply(
              builder,
              SqlStdOperatorTable.SUM,
              builder.getTypeFactory().createTypeWithNullability(total, true),
              false,
              List.of(value));
      return builder
          .getRexBuilder()
          .makeCall(
              type,
              SqlStdOperatorTable.DIVIDE,
              List.of(sum, rows.count(builder, SqlStdOperatorTable.COUNT, value)));
    }
    return rows.apply(builder, over.getAggOperator(), type, over.isDistinct(), over.getOperands());
  }

  private RexNode ntile() {
    RexNode tiles = over.getOperands().get(0);
    RexNode before = minus(rowNumber(), one);
    RexNode small = integerCall(SqlStdOperatorTable.DIVIDE, partitionSize(), tiles);
    RexNode large = plus(small, one);
    RexNode larger = integerCall(SqlStdOperatorTable.MOD, partitionSize(), tiles);
    return plus(
        choose(
            builder.lessThan(before, integerCall(SqlStdOperatorTable.MULTIPLY, larger, large)),
            integerCall(SqlStdOperatorTable.DIVIDE, before, large),
            integerCall(SqlStdOperatorTable.DIVIDE, minus(before, larger), small)),
        one);
  }

  private RexNode lagOrLead() {
    List<RexNode> operands = over.getOperands();
    int offset = operands.size() > 1 ? constant(1) : 1;
    boolean back = over.isA(SqlKind.LAG) == (offset >= 0);
    RexNode distance = builder.literal(Math.abs(offset));
    SqlAggFunction function = back ? SqlStdOperatorTable.LAG : SqlStdOperatorTable.LEAD;
    if (operands.size() < 3 || RexUtil.isNullLiteral(operands.get(2), true)) {
      return spec.whole().value(builder, function, operands.get(0), distance);
    } else if (SqlCasts.constant(operands.get(2)) != null) {
      return spec.whole().value(builder, function, operands.get(0), distance, operands.get(2));
    }
    return choose(
        hasRowAt(back, distance),
        spec.whole().value(builder, function, operands.get(0), distance),
        operands.get(2));
  }

  private Formula firstOrLastValue() {
    boolean first = over.isA(SqlKind.FIRST_VALUE);
    RexWindowBound bound = first ? spec.first() : spec.last();
    RexNode value = over.getOperands().get(0);
    if (spec.unit() == PigWindowSpec.Unit.ROWS && spec.excludesNothing()) {
      return plain(firstOrLastOfRows(first, value));
    } else if (!spec.surroundsCurrentRow() || bound.getOffset() != null) {
      throw unsupportedFrame();
    }
    return bound.isUnbounded()
        ? plain(spec.whole().value(builder, over.getAggOperator(), value))
        : formula(
            spec.peers()
                .value(builder, first ? SqlStdOperatorTable.MIN : SqlStdOperatorTable.MAX, value),
            "The frame ends with the rows that tie with each, and any of those may be the "
                + (first ? "first." : "last."));
  }

  /**
   * FIRST_VALUE or LAST_VALUE of a ROWS frame: the value at the near bound. The far bound decides
   * only whether the frame is empty.
   */
  private RexNode firstOrLastOfRows(boolean first, RexNode value) {
    RexWindowBound near = first ? spec.first() : spec.last();
    RexWindowBound far = first ? spec.last() : spec.first();
    RexNode distance = builder.literal(PigWindowSpec.distance(near));
    RexNode outermost = spec.whole().value(builder, over.getAggOperator(), value);
    RexNode neighbour =
        spec.whole()
            .value(
                builder,
                near.isPreceding() ? SqlStdOperatorTable.LAG : SqlStdOperatorTable.LEAD,
                value,
                distance);
    RexNode edge =
        near.isUnbounded()
            ? outermost
            : near.isCurrentRow()
                ? value
                : near.isPreceding() == first
                    ? choose(hasRowAt(first, distance), neighbour, outermost)
                    : neighbour;
    if (near.getOffset() != null
        && far.getOffset() != null
        && near.isPreceding() == far.isPreceding()
        && Integer.compare(PigWindowSpec.distance(near), PigWindowSpec.distance(far))
            == (near.isPreceding() == first ? -1 : 1)) {
      return builder.getRexBuilder().makeNullLiteral(value.getType());
    }
    boolean mayBeEmpty = far.getOffset() != null && far.isPreceding() == first;
    return mayBeEmpty
        ? RelNodes.nullUnless(
            hasRowAt(first, builder.literal(PigWindowSpec.distance(far))),
            edge,
            builder.getRexBuilder())
        : edge;
  }

  private Formula nthValue() {
    if (!spec.surroundsCurrentRow() || !spec.first().isUnbounded()) {
      throw unsupportedFrame();
    }
    RexNode only =
        RelNodes.nullUnless(
            builder.equals(rowNumber(), builder.literal(constant(1))),
            over.getOperands().get(0),
            builder.getRexBuilder());
    PigWindowSpec rows =
        spec.isWhole()
            ? PigWindowSpec.whole(spec.partition(), List.of())
            : spec.unit() == PigWindowSpec.Unit.ROWS
                ? spec.inRows(
                    spec.partition(), List.of(new RexFieldCollation(rowNumber(), Set.of())))
                : spec;
    return formula(
        rows.value(builder, SqlStdOperatorTable.MAX, only),
        "NTH_VALUE: number the rows, and take the value of the one with that number.");
  }

  /**
   * A condition that the partition has a row at this distance before, or after, the current row.
   */
  private RexNode hasRowAt(boolean back, RexNode distance) {
    return back
        ? builder.greaterThan(rowNumber(), distance)
        : builder.lessThanOrEqual(plus(rowNumber(), distance), partitionSize());
  }

  private RexNode rowNumber() {
    return spec.whole().count(builder, SqlStdOperatorTable.ROW_NUMBER);
  }

  private RexNode rank(SqlAggFunction function) {
    return spec.order().isEmpty() ? one : spec.whole().count(builder, function);
  }

  private RexNode partitionSize() {
    return PigWindowSpec.whole(spec.partition(), List.of())
        .count(builder, SqlStdOperatorTable.COUNT);
  }

  private int constant(int operand) {
    if (SqlCasts.constant(over.getOperands().get(operand)) instanceof Number number) {
      return Ints.constrainToRange(
          Ints.saturatedCast(number.longValue()), -Integer.MAX_VALUE / 2, Integer.MAX_VALUE / 2);
    }
    throw RexTranslator.unsupported(
            over.getOperator().getName() + " with a distance that is not a constant")
        .toException();
  }

  private RexNode choose(RexNode condition, RexNode then, RexNode otherwise) {
    return builder
        .getRexBuilder()
        .makeCall(over.getType(), SqlStdOperatorTable.CASE, List.of(condition, then, otherwise));
  }

  private RexNode ratio(RexNode part, RexNode all) {
    return builder
        .getRexBuilder()
        .makeCall(over.getType(), SqlStdOperatorTable.DIVIDE, List.of(part, all));
  }

  private RexNode plus(RexNode left, RexNode right) {
    return integerCall(SqlStdOperatorTable.PLUS, left, right);
  }

  private RexNode minus(RexNode left, RexNode right) {
    return integerCall(SqlStdOperatorTable.MINUS, left, right);
  }

  private RexNode integerCall(SqlOperator operator, RexNode left, RexNode right) {
    return builder
        .getRexBuilder()
        .makeCall(
            builder.getTypeFactory().createSqlType(SqlTypeName.INTEGER),
            operator,
            List.of(left, right));
  }

  private DurocException unsupportedFrame() {
    return RexTranslator.unsupported(over.getOperator().getName() + " over this frame")
        .fix("count the frame in ROWS, from UNBOUNDED PRECEDING")
        .toException();
  }

  private static Formula plain(RexNode value) {
    return new Formula(value, NodeComment.NONE);
  }

  private static Formula formula(RexNode value, String explanation) {
    return new Formula(value, NodeComment.of(explanation));
  }
}
