package dev.duroc.codegen;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.row.MutableDecimal;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.number.ArithmeticOperators;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rex.RexCall;

/**
 * Generates SQL's decimal addition, subtraction and multiplication on {@link MutableDecimal}s, to
 * avoid allocation.
 */
final class DecimalArithmeticGenerator {
  private static final ImmutableMap<String, String> IN_PLACE =
      ImmutableMap.of("add", "setToSum", "subtract", "setToDifference", "multiply", "setToProduct");

  private DecimalArithmeticGenerator() {}

  /**
   * Generates the call if it is one of those operations or a widening to DECIMAL; otherwise returns
   * empty.
   */
  static Optional<GeneratedValue> generate(
      JavaMethodOperator operator, RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    Method method = operator.method();
    if (method.getDeclaringClass() == SqlCasts.class && method.getName().equals("widenToDecimal")) {
      return Optional.of(
          compiler.compileAs(call.getOperands().get(0), MutableDecimal.class, block));
    } else if (method.getDeclaringClass() != ArithmeticOperators.class
        || method.getReturnType() != BigDecimal.class
        || !IN_PLACE.containsKey(method.getName())) {
      return Optional.empty();
    }
    GeneratedValue left =
        compiler.compileAs(call.getOperands().get(0), MutableDecimal.class, block);
    GeneratedValue right =
        compiler.compileAs(call.getOperands().get(1), MutableDecimal.class, block);
    Expression result =
        Expressions.call(
            block.code().newObject(MutableDecimal.class),
            requireNonNull(IN_PLACE.get(method.getName())),
            left.content(),
            right.content());
    return Optional.of(GeneratedValue.unlessNull(block, List.of(left, right), result));
  }
}
