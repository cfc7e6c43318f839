package dev.duroc.translate.pig.expression;

import com.google.common.base.CharMatcher;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.EnumSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Piggybank's CSV loader reads a missing string as {@code ''}, where SQL has NULL. This class finds
 * the uses of a column that cannot tell the two apart, and so need no conversion.
 */
public final class EmptyStrings {
  public static final String NOTE = "The loader reads a missing string as '', where SQL has NULL.";

  /** Functions of one string that return {@code ''} for {@code ''}. */
  private static final Pattern KEEPS_EMPTY =
      Pattern.compile("UPPER|LOWER|[BLR]TRIM|LEFT|RIGHT|\\$COLLATION_KEY");

  private EmptyStrings() {}

  /** The columns in which a value, or a condition of a CASE, needs NULL in place of ''. */
  public static ImmutableBitSet distinguishedIn(RexNode value) {
    if (!(value instanceof RexCall call) || value instanceof RexOver) {
      return RelOptUtil.InputFinder.bits(value);
    }
    return ImmutableBitSet.union(
        IntStream.range(0, call.operandCount())
            .mapToObj(
                i ->
                    call.isA(SqlKind.CASE) && RexUtil.isCasePredicate(call, i)
                        ? distinguishedBy(call.getOperands().get(i))
                        : distinguishedIn(call.getOperands().get(i)))
            .toList());
  }

  /** The columns in which a condition needs NULL in place of '', because it may hold for ''. */
  public static ImmutableBitSet distinguishedBy(RexNode condition) {
    if (condition.isA(EnumSet.of(SqlKind.AND, SqlKind.OR, SqlKind.IS_TRUE))) {
      return ImmutableBitSet.union(
          ((RexCall) condition).getOperands().stream().map(EmptyStrings::distinguishedBy).toList());
    }
    return isFalseForEmpty(condition) ? ImmutableBitSet.of() : distinguishedIn(condition);
  }

  /** Whether a condition rejects every row in which a column is ''. */
  static boolean rejectsEmpty(RexNode condition, int column) {
    if (condition.isA(EnumSet.of(SqlKind.AND, SqlKind.OR, SqlKind.IS_TRUE))) {
      Stream<RexNode> parts = ((RexCall) condition).getOperands().stream();
      return condition.isA(SqlKind.OR)
          ? parts.allMatch(part -> rejectsEmpty(part, column))
          : parts.anyMatch(part -> rejectsEmpty(part, column));
    }
    return isFalseForEmpty(condition) && RelOptUtil.InputFinder.bits(condition).get(column);
  }

  /** Whether a condition compares a column with a constant that '' does not satisfy. */
  private static boolean isFalseForEmpty(RexNode condition) {
    if (!(condition instanceof RexCall call) || call.operandCount() < 2) {
      return false;
    }
    RexNode left = innermost(call.getOperands().get(0));
    RexNode right = innermost(call.getOperands().get(1));
    boolean reversed = right instanceof RexInputRef;
    if (!((reversed ? right : left) instanceof RexInputRef)
        || !(SqlCasts.constant(reversed ? left : right) instanceof String text)) {
      return false;
    } else if (call.getOperator().getName().matches("I?LIKE")) {
      return !reversed && !CharMatcher.anyOf("% ").matchesAllOf(text);
    }
    return switch (reversed ? call.getKind().reverse() : call.getKind()) {
      case EQUALS, GREATER_THAN_OR_EQUAL -> !text.isBlank();
      case GREATER_THAN -> true;
      case NOT_EQUALS -> text.isEmpty();
      default -> false;
    };
  }

  /** The column under the functions that keep '' as it is, or else the expression itself. */
  private static RexNode innermost(RexNode value) {
    RexNode plain = SqlCasts.withoutWidening(value);
    return plain instanceof RexCall call
            && KEEPS_EMPTY.matcher(call.getOperator().getName()).matches()
            && Util.skip(call.getOperands()).stream().allMatch(RexUtil::isConstant)
            && innermost(call.getOperands().get(0)) instanceof RexInputRef column
        ? column
        : plain;
  }
}
