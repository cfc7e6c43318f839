package dev.duroc.translate.pig.expression;

import java.util.regex.Pattern;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds what an expression gives when some of its columns are NULL. */
public final class NullAnalysis {
  /**
   * Functions that return NULL if any argument is NULL, but that Calcite does not know to be
   * strict.
   */
  private static final Pattern STRICT =
      Pattern.compile(
          "[-+*/]|MOD|ABS|ROUND|TRUNC|FLOOR|CEIL|I?LIKE|UPPER|LOWER|LENGTH|\\$COLLATION_KEY");

  private NullAnalysis() {}

  /** Whether a predicate rejects every row in which these columns are NULL. */
  public static boolean rejectsNull(RexNode predicate, ImmutableBitSet columns) {
    return assumingNull(columns).isNotTrue(predicate);
  }

  public static boolean isNullIf(RexNode value, ImmutableBitSet columns) {
    return assumingNull(columns).isNull(value);
  }

  private static Strong assumingNull(ImmutableBitSet columns) {
    return new Strong() {
      @Override
      public boolean isNull(RexInputRef field) {
        return columns.get(field.getIndex());
      }

      @Override
      public boolean isNull(RexNode node) {
        return (node instanceof RexCall call
                && STRICT.matcher(call.getOperator().getName()).matches())
            ? call.getOperands().stream().anyMatch(this::isNull)
            : super.isNull(node);
      }
    };
  }
}
