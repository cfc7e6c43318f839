package dev.duroc.translate.pig.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.ZeroKeys;
import dev.duroc.sql.function.SqlOperatorImplementations;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.ScalarCast;
import dev.duroc.sql.function.cast.SqlCasts;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/** Evaluates the expressions that read no column, clock or setting. */
public final class ConstantFolder {
  private ConstantFolder() {}

  /** The value, or null if it is NULL or is not a constant. */
  public static @Nullable Object valueOf(RexNode node) {
    Object literal = SqlCasts.constant(node);
    if (literal != null
        || !(node instanceof RexCall call)
        || !RexUtil.isDeterministic(call)
        || !RelOptUtil.InputFinder.bits(call).isEmpty()) {
      return withoutNegativeZero(literal);
    }
    return withoutNegativeZero(evaluate(call, PlanFactories.newCluster().getRexBuilder()));
  }

  /** Pig would not take -0.0 for 0.0. */
  private static @Nullable Object withoutNegativeZero(@Nullable Object value) {
    return value instanceof Number ? ZeroKeys.of(value) : value;
  }

  private static @Nullable Object evaluate(RexNode node, RexBuilder rex) {
    Object literal = SqlCasts.constant(node);
    if (literal != null || !(node instanceof RexCall written)) {
      return literal;
    } else if (written.isA(SqlKind.CAST)) {
      RexNode operand = written.getOperands().get(0);
      Object value = evaluate(operand, rex);
      return value == null
              || TypeFamily.of(written.getType()) == TypeFamily.OTHER
              || TypeFamily.of(operand.getType()) == TypeFamily.OTHER
          ? null
          : ScalarCast.between(operand.getType(), written.getType()).fold(value);
    }
    if (!(SqlOperatorImplementations.implement(written, rex) instanceof RexCall call)
        || !(call.getOperator() instanceof JavaMethodOperator operator)
        || List.of(operator.method().getParameterTypes()).contains(FunctionContext.class)) {
      return null;
    }
    List<Object> arguments = new ArrayList<>(operator.boundConstants());
    for (RexNode operand : call.getOperands()) {
      Object value = evaluate(operand, rex);
      if (value == null) {
        return null;
      }
      arguments.add(value);
    }
    return invoke(operator.method(), arguments);
  }

  private static @Nullable Object invoke(Method method, List<Object> arguments) {
    try {
      return MethodUtils.invokeStaticMethod(
          method.getDeclaringClass(),
          method.getName(),
          arguments.toArray(),
          Lists.transform(arguments, Object::getClass).toArray(Class<?>[]::new));
    } catch (InvocationTargetException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } catch (ReflectiveOperationException takesOtherTypes) {
      return null;
    }
  }
}
