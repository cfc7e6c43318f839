package dev.duroc.stage.pipeline;

import dev.duroc.algebra.TupleFunction;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.codegen.Subroutine;
import dev.duroc.codegen.TupleGenerator;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.ThreadJob;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.ParameterExpression;

/**
 * Compiles generated code into a function from one tuple to another, for the caller's own thread.
 */
public final class TupleFunctions {
  private TupleFunctions() {}

  /** The generator is given the argument, and returns the fields of the result. */
  public static TupleFunction compile(
      ExecutionContext context,
      BiFunction<GeneratedValue, CodeBlock, List<GeneratedValue>> generator) {
    ClassBuilder code = new ClassBuilder();
    ParameterExpression argument = code.newVariable(Tuple.class);
    Subroutine body = code.newSubroutine();
    List<GeneratedValue> results = generator.apply(GeneratedValue.of(argument), body.body());
    Expression function =
        code.newFunction(
            argument,
            body,
            body.body().toVariable(TupleGenerator.construct(results, body.body()).content()));
    code.newPhase().call(ClassBuilder.TASK, "export", function);
    return ThreadJob.functionOf(code.build(), context);
  }
}
