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
 * A query inside an expression. Its plan is closed, as a {@link Lambda}'s body is: whatever it
 * reads of the outer row is an operand of the call, and an {@link Outer} inside the plan. So
 * Calcite's rules can see and renumber those reads, and nothing depends on where the call stands.
 *
 * <p>The operands are the {@link #compared} values, and then the outer ones.
 */
public final class Subquery extends SqlFunction {
  /** What is asked of the plan's rows. */
  public enum Form {
    EXISTS,
    /** The value in its only row, or null if it has none. */
    SCALAR,
    /** Whether the comparison holds with any row. IN is {@code = SOME}, and ALL is NOT of this. */
    SOME,
    /** The array of its values, in order. */
    ARRAY
  }

  /** In a subquery's plan, one of the values that the call passes in. */
  public static final class Outer extends SqlFunction {
    private final int index;

    private Outer(int index) {
      super("OUTER" + index, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
      this.index = index;
    }

    public static RexNode of(RexBuilder builder, RelDataType type, int index) {
      return builder.makeCall(type, new Outer(index), List.of());
    }

    /** Which of the outer values this is, or -1 if it is any other expression. */
    public static int indexOf(RexNode node) {
      return node instanceof RexCall call && call.getOperator() instanceof Outer outer
          ? outer.index
          : -1;
    }
  }

  private final Form form;
  private final SqlOperator comparison;
  private final RelNode plan;

  /** A subquery. The comparison counts only for {@link Form#SOME}. */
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

  /** The subquery that an expression calls at its top, if it calls one. */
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

  /** The values that a call compares with each row: one for each field, or none. */
  public List<RexNode> compared(RexCall call) {
    return call.getOperands().subList(0, comparedCount());
  }

  /** What each {@link Outer} stands for in a call. */
  public List<RexNode> outerValues(RexCall call) {
    return Util.skip(call.getOperands(), comparedCount());
  }

  private int comparedCount() {
    return form == Form.SOME ? plan.getRowType().getFieldCount() : 0;
  }
}
