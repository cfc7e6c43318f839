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

/** Says the window functions that piggybank's {@code Over} lacks, or gets wrong, in others. */
public final class WindowFunctionRewriter {
  /** What a function becomes, and how to tell the reader if it is not plain. */
  record Formula(RexNode value, NodeComment method) {}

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
   * Calcite writes a window's SUM as {@code CASE WHEN COUNT(x) > 0 THEN SUM(x) END}. This undoes
   * that.
   */
  static List<RexNode> asWritten(List<RexNode> expressions) {
    return RexTrees.replacing(
            part ->
                part instanceof RexCall choice
                        && choice.isA(SqlKind.CASE)
                        && choice.operandCount() == 3
                        && choice.getOperands().get(0) instanceof RexCall test
                        && test.isA(SqlKind.GREATER_THAN)
                        && test.getOperands().get(0) instanceof RexOver count
                        && count.isA(SqlKind.COUNT)
                        && RexUtil.removeCast(choice.getOperands().get(1)) instanceof RexOver sum
                        && sum.isA(SqlKind.SUM)
                        && sum.getWindow().equals(count.getWindow())
                        && sum.getOperands().equals(count.getOperands())
                        && SqlCasts.constant(test.getOperands().get(1)) instanceof Number least
                        && least.doubleValue() == 0
                        && RexUtil.isNullLiteral(choice.getOperands().get(2), true)
                    ? sum
                    : null)
        .apply(expressions);
  }

  public static boolean isAggregate(SqlAggFunction function) {
    return !function.requiresOver();
  }

  /** The function over a frame that means the same as its own. */
  static Formula reduce(RexOver over, PigWindowSpec spec, RelBuilder builder) {
    if (over.ignoreNulls()) {
      throw RexTranslator.refusal("IGNORE NULLS").toException();
    }
    return new WindowFunctionRewriter(over, spec, builder).reduce();
  }

  private Formula reduce() {
    return switch (over.getKind()) {
      case ROW_NUMBER -> plain(number());
      case RANK, DENSE_RANK -> plain(rank(over.getAggOperator()));
      case PERCENT_RANK ->
          formula(
              choose(
                  builder.equals(size(), one),
                  builder.literal(0),
                  ratio(minus(rank(SqlStdOperatorTable.RANK), one), minus(size(), one))),
              "PERCENT_RANK is (rank - 1) / (rows - 1), and 0 for a row that is alone.");
      case CUME_DIST ->
          formula(
              ratio(
                  plus(
                      minus(rank(SqlStdOperatorTable.RANK), one),
                      spec.peers().count(builder, SqlStdOperatorTable.COUNT)),
                  size()),
              "CUME_DIST is the share of the rows that come before a row or tie with it. Over's ignores ties.");
      case NTILE ->
          formula(
              tile(),
              "NTILE follows from a row's number and the count. SQL fills the first tiles first, and Over's does not.");
      case LAG, LEAD -> plain(neighbour());
      case FIRST_VALUE, LAST_VALUE -> edge();
      case NTH_VALUE -> nth();
      default -> plain(aggregate());
    };
  }

  private RexNode aggregate() {
    boolean peersOnly =
        spec.unit() == PigWindowSpec.Unit.GROUPS
            && spec.surroundsRow()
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
        && rows.surroundsRow()) {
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

  private RexNode tile() {
    RexNode tiles = over.getOperands().get(0);
    RexNode before = minus(number(), one);
    RexNode small = whole(SqlStdOperatorTable.DIVIDE, size(), tiles);
    RexNode large = plus(small, one);
    RexNode larger = whole(SqlStdOperatorTable.MOD, size(), tiles);
    return plus(
        choose(
            builder.lessThan(before, whole(SqlStdOperatorTable.MULTIPLY, larger, large)),
            whole(SqlStdOperatorTable.DIVIDE, before, large),
            whole(SqlStdOperatorTable.DIVIDE, minus(before, larger), small)),
        one);
  }

  private RexNode neighbour() {
    List<RexNode> operands = over.getOperands();
    int written = operands.size() > 1 ? constant(1) : 1;
    boolean back = over.isA(SqlKind.LAG) == (written >= 0);
    RexNode distance = builder.literal(Math.abs(written));
    SqlAggFunction function = back ? SqlStdOperatorTable.LAG : SqlStdOperatorTable.LEAD;
    if (operands.size() < 3 || RexUtil.isNullLiteral(operands.get(2), true)) {
      return spec.whole().value(builder, function, operands.get(0), distance);
    } else if (SqlCasts.constant(operands.get(2)) != null) {
      return spec.whole().value(builder, function, operands.get(0), distance, operands.get(2));
    }
    return choose(
        reaches(back, distance),
        spec.whole().value(builder, function, operands.get(0), distance),
        operands.get(2));
  }

  private Formula edge() {
    boolean first = over.isA(SqlKind.FIRST_VALUE);
    RexWindowBound bound = first ? spec.first() : spec.last();
    RexNode value = over.getOperands().get(0);
    if (spec.unit() == PigWindowSpec.Unit.ROWS && spec.excludesNothing()) {
      return plain(edgeOfRows(first, value));
    } else if (!spec.surroundsRow() || bound.getOffset() != null) {
      throw refusal();
    }
    return bound.isUnbounded()
        ? plain(spec.whole().value(builder, over.getAggOperator(), value))
        : formula(
            spec.peers()
                .value(builder, first ? SqlStdOperatorTable.MIN : SqlStdOperatorTable.MAX, value),
            "The frame ends with the rows that tie with each, and any of those may be the "
                + (first ? "first." : "last."));
  }

  /** The value at the near end of a frame of rows. The far end says only whether it is empty. */
  private RexNode edgeOfRows(boolean first, RexNode value) {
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
                    ? choose(reaches(first, distance), neighbour, outermost)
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
            reaches(first, builder.literal(PigWindowSpec.distance(far))),
            edge,
            builder.getRexBuilder())
        : edge;
  }

  private Formula nth() {
    if (!spec.surroundsRow() || !spec.first().isUnbounded()) {
      throw refusal();
    }
    RexNode only =
        RelNodes.nullUnless(
            builder.equals(number(), builder.literal(constant(1))),
            over.getOperands().get(0),
            builder.getRexBuilder());
    PigWindowSpec rows =
        spec.isWhole()
            ? PigWindowSpec.whole(spec.partition(), List.of())
            : spec.unit() == PigWindowSpec.Unit.ROWS
                ? spec.inRows(spec.partition(), List.of(new RexFieldCollation(number(), Set.of())))
                : spec;
    return formula(
        rows.value(builder, SqlStdOperatorTable.MAX, only),
        "NTH_VALUE: number the rows, and take the value of the one with that number.");
  }

  /** Whether there is a row so far before, or after, each. */
  private RexNode reaches(boolean back, RexNode distance) {
    return back
        ? builder.greaterThan(number(), distance)
        : builder.lessThanOrEqual(plus(number(), distance), size());
  }

  private RexNode number() {
    return spec.whole().count(builder, SqlStdOperatorTable.ROW_NUMBER);
  }

  private RexNode rank(SqlAggFunction function) {
    return spec.order().isEmpty() ? one : spec.whole().count(builder, function);
  }

  private RexNode size() {
    return PigWindowSpec.whole(spec.partition(), List.of())
        .count(builder, SqlStdOperatorTable.COUNT);
  }

  private int constant(int operand) {
    if (SqlCasts.constant(over.getOperands().get(operand)) instanceof Number number) {
      return Ints.constrainToRange(
          Ints.saturatedCast(number.longValue()), -Integer.MAX_VALUE / 2, Integer.MAX_VALUE / 2);
    }
    throw RexTranslator.refusal(
            over.getOperator().getName() + " with a distance that is not a constant")
        .toException();
  }

  private RexNode choose(RexNode test, RexNode then, RexNode otherwise) {
    return builder
        .getRexBuilder()
        .makeCall(over.getType(), SqlStdOperatorTable.CASE, List.of(test, then, otherwise));
  }

  private RexNode ratio(RexNode part, RexNode all) {
    return builder
        .getRexBuilder()
        .makeCall(over.getType(), SqlStdOperatorTable.DIVIDE, List.of(part, all));
  }

  private RexNode plus(RexNode left, RexNode right) {
    return whole(SqlStdOperatorTable.PLUS, left, right);
  }

  private RexNode minus(RexNode left, RexNode right) {
    return whole(SqlStdOperatorTable.MINUS, left, right);
  }

  private RexNode whole(SqlOperator operator, RexNode left, RexNode right) {
    return builder
        .getRexBuilder()
        .makeCall(
            builder.getTypeFactory().createSqlType(SqlTypeName.INTEGER),
            operator,
            List.of(left, right));
  }

  private DurocException refusal() {
    return RexTranslator.refusal(over.getOperator().getName() + " over this frame")
        .fix("count the frame in ROWS, from UNBOUNDED PRECEDING")
        .toException();
  }

  private static Formula plain(RexNode value) {
    return new Formula(value, NodeComment.NONE);
  }

  private static Formula formula(RexNode value, String method) {
    return new Formula(value, NodeComment.saying(method));
  }
}
