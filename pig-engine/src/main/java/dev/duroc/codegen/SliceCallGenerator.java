package dev.duroc.codegen;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.row.LikeMatcher;
import dev.duroc.row.Slice;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.text.LikePattern;
import dev.duroc.sql.function.text.TextFunctions;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * Generates the common calls of LIKE and SUBSTRING on the bytes of a string, without decoding it.
 */
final class SliceCallGenerator {
  private SliceCallGenerator() {}

  /** Returns empty for any other call. */
  static Optional<GeneratedValue> generate(
      JavaMethodOperator operator, RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    List<RexNode> operands = call.getOperands();
    if (operator.getName().equals("LIKE")
        && Iterables.getFirst(operator.boundConstants(), null) instanceof LikePattern pattern
        && pattern.parts().stream()
            .noneMatch(part -> part.indexOf(LikePattern.ANY_CHARACTER) >= 0)) {
      Expression matcher =
          block
              .code()
              .once(block.code().constant(LikeMatcher.class, new LikeMatcher(pattern.parts())));
      GeneratedValue text = compiler.compileAs(operands.get(0), Slice.class, block);
      return Optional.of(
          GeneratedValue.unlessNull(
              block, List.of(text), Expressions.call(matcher, "matches", text.content())));
    } else if (operator.method().getDeclaringClass() == TextFunctions.class
        && operator.method().getName().equals("substring")
        && operands.size() == 3
        && SqlCasts.constant(operands.get(1)) instanceof Long start
        && start >= 1
        && SqlCasts.constant(operands.get(2)) instanceof Long count
        && count >= 0) {
      GeneratedValue text = compiler.compileAs(operands.get(0), Slice.class, block);
      Expression part =
          Expressions.call(
              block.code().newObject(Slice.class),
              "setToCharacters",
              text.content(),
              Expressions.constant(start - 1),
              Expressions.constant(count));
      return Optional.of(GeneratedValue.unlessNull(block, List.of(text), part));
    }
    return Optional.empty();
  }
}
