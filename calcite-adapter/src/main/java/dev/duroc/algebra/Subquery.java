package dev.duroc.algebra;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A subquery in an expression. Its plan is closed, like a {@link Lambda}'s body: each correlated
 * value from the outer row is an operand of the call, and an {@link Outer} inside the plan.
 * Calcite's rules can therefore see and renumber those references, and the plan does not depend on
 * where the call appears.
 *
 * <p>The operands are the {@link #compared} values, followed by the correlated values.
 */
public final class Subquery extends SqlFunction {
  /** The kind of subquery. */
  public enum Form {
    EXISTS,
    /** The value in the plan's only row, or null if there is no row. */
    SCALAR,
    /**
     * Whether the comparison holds for any row. IN is {@code = SOME}, and ALL is expressed by
     * negating this form.
     */
    SOME,
    /** An array of the plan's values, in order. */
    ARRAY
  }

  /**
   * A correlated reference in a subquery's plan: one of the outer values that the call passes in.
   */
  public static final class Outer extends SqlFunction {
    private final int index;

    private Outer(int index) {
      super("OUTER" + index, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
      this.index = index;
    }

    public static RexNode of(RexBuilder builder, RelDataType type, int index) {
      return builder.makeCall(type, new Outer(index), List.of());
    }

    /**
     * Returns the index of the outer value that {@code node} refers to, or -1 if it is any other
     * expression.
     */
    public static int indexOf(RexNode node) {
      return node instanceof RexCall call && call.getOperator() instanceof Outer outer
          ? outer.index
          : -1;
    }
  }

  private final Form form;
  private final SqlOperator comparison;
  private final RelNode plan;

  /** Creates a subquery. The comparison is used only for {@link Form#SOME}. */
  public Subquery(Form form, SqlOperator comparison, RelNode plan) {
    super(
        form + "#" + plan.getId(),
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        null,
        SqlFunctionCategory.SYSTEM);
    this.form = form;
    this.comparison = comparison;
    this.plan = plan;
  }

  /** Returns the subquery that is called at the root of an expression, or null. */
  public static @Nullable Subquery of(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof Subquery subquery
        ? subquery
        : null;
  }

  public Form form() {
    return form;
  }

  public SqlOperator comparison() {
    return comparison;
  }

  public RelNode plan() {
    return plan;
  }

  /**
   * Returns the values that a call compares with each row: one for each field for SOME, and
   * otherwise none.
   */
  public List<RexNode> compared(RexCall call) {
    return call.getOperands().subList(0, comparedCount());
  }

  /** Returns the values that a call passes in for the {@link Outer} references. */
  public List<RexNode> outerValues(RexCall call) {
    return Util.skip(call.getOperands(), comparedCount());
  }

  /**
   * Returns a call of this subquery with another plan and operands, or itself if they are the same.
   */
  public RexNode with(RexCall call, RelNode other, List<RexNode> operands) {
    return other.equals(plan) && operands.equals(call.getOperands())
        ? call
        : plan.getCluster()
            .getRexBuilder()
            .makeCall(
                call.getParserPosition(),
                call.getType(),
                new Subquery(form, comparison, other),
                operands);
  }

  private int comparedCount() {
    return form == Form.SOME ? plan.getRowType().getFieldCount() : 0;
  }
}
