package dev.duroc.algebra;

import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * An expression that is evaluated for each tuple of a bag, as an operand of a {@link
 * JavaMethodOperator}.
 *
 * <p>The body is closed: its input 0 is the tuple, and its input {@code 1 + i} is operand {@code i}
 * of the call to this operator. Values captured from the outer row are thus ordinary operands,
 * which Calcite's rules can see and renumber. The call has the type of the body.
 */
public final class Lambda extends SqlFunction {
  private final RexNode body;

  private Lambda(RexNode body) {
    super(
        "LAMBDA[" + body + "]",
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        null,
        SqlFunctionCategory.SYSTEM);
    this.body = body;
  }

  public static RexNode of(RexBuilder builder, RexNode body, List<RexNode> captured) {
    return builder.makeCall(body.getType(), new Lambda(body), captured);
  }

  public RexNode body() {
    return body;
  }

  @Override
  public boolean isDeterministic() {
    return RexUtil.isDeterministic(body);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Lambda lambda && body.equals(lambda.body);
  }

  @Override
  public int hashCode() {
    return body.hashCode();
  }
}
