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
 * Generates SQL's commonest decimal arithmetic on {@link MutableDecimal}s, which makes no objects.
 */
final class DecimalArithmeticGenerator {
  private static final ImmutableMap<String, String> IN_PLACE =
      ImmutableMap.of("add", "setToSum", "subtract", "setToDifference", "multiply", "setToProduct");

  private DecimalArithmeticGenerator() {}

  /** The value of a call, if it is of one of those routines. */
  static Optional<GeneratedValue> generate(
      JavaMethodOperator routine, RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    Method method = routine.method();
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
