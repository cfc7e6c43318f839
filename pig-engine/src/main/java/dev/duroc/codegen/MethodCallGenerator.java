package dev.duroc.codegen;

import static com.google.common.base.Preconditions.checkState;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.Lambda;
import dev.duroc.algebra.Plugin;
import dev.duroc.algebra.TupleFunction;
import dev.duroc.runtime.PatternCache;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * Generates one call of a {@link JavaMethodOperator}, binding the method's parameters by the rules
 * of that class.
 */
final class MethodCallGenerator {
  private final JavaMethodOperator operator;
  private final ExpressionCompiler compiler;
  private final Deque<Serializable> constants;
  private final Deque<RexNode> operands;

  /** The values of the operands compiled so far. A null in any of them makes the result null. */
  private final List<GeneratedValue> values = new ArrayList<>();

  MethodCallGenerator(JavaMethodOperator method, RexCall call, ExpressionCompiler compiler) {
    this.operator = method;
    this.compiler = compiler;
    this.constants = new ArrayDeque<>(method.boundConstants());
    this.operands = new ArrayDeque<>(call.getOperands());
  }

  GeneratedValue generate(CodeBlock block) {
    Method method = operator.method();
    List<Expression> arguments = new ArrayList<>();
    for (Parameter parameter : method.getParameters()) {
      arguments.add(
          parameter.isVarArgs()
              ? remainingOperands(parameter.getType().getComponentType(), block)
              : argument(parameter.getType(), block));
    }
    checkState(operands.isEmpty() && constants.isEmpty(), "too many arguments for %s", method);
    return GeneratedValue.unlessNull(
        block.withErrorPosition(operator.span()),
        operator.acceptsNulls() ? List.of() : values,
        Expressions.call(method, arguments));
  }

  private Expression argument(Class<?> type, CodeBlock block) {
    ClassBuilder code = block.code();
    if (type == FunctionContext.class) {
      return ClassBuilder.TASK;
    } else if (constants.peek() instanceof Plugin) {
      return code.plugin(type, (Plugin) constants.remove());
    } else if (!constants.isEmpty()) {
      Expression constant = code.constant(Object.class, constants.remove());
      return code.once(JavaCastGenerator.convert(constant, type, code));
    } else if (type == TupleFunction.class) {
      return function((RexCall) operands.remove(), block);
    } else if (type == Pattern.class) {
      Expression regex = nextOperand(String.class, block).content();
      return Expressions.call(code.newObject(PatternCache.class), "get", regex);
    }
    return nextOperand(type, block).content();
  }

  private GeneratedValue nextOperand(Class<?> type, CodeBlock block) {
    GeneratedValue value = compiler.compile(operands.remove(), block).as(type, block);
    values.add(value);
    return value;
  }

  private Expression remainingOperands(Class<?> type, CodeBlock block) {
    List<GeneratedValue> elements = new ArrayList<>();
    while (!operands.isEmpty()) {
      elements.add(nextOperand(type, block));
    }
    return TupleGenerator.array(type, elements, block);
  }

  private Expression function(RexCall lambda, CodeBlock block) {
    ClassBuilder code = block.code();
    ParameterExpression tuple = code.newVariable(Tuple.class);
    List<GeneratedValue> captured = compiler.compileAll(lambda.getOperands(), block);
    GeneratedRow inputs =
        (field, unused) -> field == 0 ? GeneratedValue.of(tuple) : captured.get(field - 1);
    Subroutine subroutine = code.newSubroutine();
    GeneratedValue result =
        new ExpressionCompiler(inputs, compiler.rexBuilder())
            .compile(((Lambda) lambda.getOperator()).body(), subroutine.body())
            .as(Object.class, subroutine.body());
    return code.newFunction(tuple, subroutine, result.content());
  }
}
