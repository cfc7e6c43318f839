package dev.duroc.codegen;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.Routine;
import dev.duroc.row.Decimal;
import dev.duroc.sql.function.cast.Casts;
import dev.duroc.sql.function.number.Arithmetic;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rex.RexCall;

/** Generates SQL's commonest decimal arithmetic on {@link Decimal}s, which makes no objects. */
final class Decimals {
  private static final ImmutableMap<String, String> IN_PLACE =
      ImmutableMap.of("add", "setToSum", "subtract", "setToDifference", "multiply", "setToProduct");

  private Decimals() {}

  /** The value of a call, if it is of one of those routines. */
  static Optional<Value> generate(
      Routine routine, RexCall call, ExpressionCompiler compiler, Block block) {
    Method method = routine.method();
    if (method.getDeclaringClass() == Casts.class && method.getName().equals("widenToDecimal")) {
      return Optional.of(compiler.compileAs(call.getOperands().get(0), Decimal.class, block));
    } else if (method.getDeclaringClass() != Arithmetic.class
        || method.getReturnType() != BigDecimal.class
        || !IN_PLACE.containsKey(method.getName())) {
      return Optional.empty();
    }
    Value left = compiler.compileAs(call.getOperands().get(0), Decimal.class, block);
    Value right = compiler.compileAs(call.getOperands().get(1), Decimal.class, block);
    Expression result =
        Expressions.call(
            block.code().newObject(Decimal.class),
            requireNonNull(IN_PLACE.get(method.getName())),
            left.content(),
            right.content());
    return Optional.of(Value.unlessNull(block, List.of(left, right), result));
  }
}
