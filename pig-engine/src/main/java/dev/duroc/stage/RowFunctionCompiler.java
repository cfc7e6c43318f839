package dev.duroc.stage;

import dev.duroc.algebra.InMemoryScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.TupleFunction;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.codegen.TupleGenerator;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.optimize.Optimizer;
import dev.duroc.optimize.join.CardinalityEstimator;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.stage.pipeline.TupleFunctions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Values;

/**
 * Compiles projections into a function of one row, for the caller's own thread. A CHECK or a
 * DEFAULT is evaluated for row after row between statements, where starting a stage would cost far
 * more.
 */
public final class RowFunctionCompiler {
  private RowFunctionCompiler() {}

  /**
   * Returns a function from a row of the plan's source to the tuple of its results. The plan must
   * consist of projections over one {@link InMemoryScan}, or over one constant row.
   */
  public static TupleFunction compile(RelNode plan, ExecutionContext context) {
    RelNode optimized =
        Optimizer.optimize(
                List.of(plan),
                new CardinalityEstimator(scan -> CardinalityEstimator.ScanSize.UNKNOWN))
            .get(0);
    return TupleFunctions.compile(
        context,
        (input, block) -> {
          GeneratedRow row = rowOf(optimized, input, block);
          return IntStream.range(0, RelNodes.width(optimized))
              .mapToObj(field -> row.get(field, block))
              .toList();
        });
  }

  private static GeneratedRow rowOf(RelNode node, GeneratedValue input, CodeBlock block) {
    if (node instanceof InMemoryScan) {
      return (field, where) ->
          TupleGenerator.field(input, field, where)
              .asType(node.getRowType().getFieldList().get(field).getType(), where);
    } else if (node instanceof Values values && values.getTuples().size() == 1) {
      return (field, where) ->
          RowOperators.compiler(node, GeneratedRow.of(Map.of()))
              .compile(values.getTuples().get(0).get(field), where);
    } else if (node instanceof Project project) {
      List<GeneratedValue> values =
          RowOperators.compiler(project, rowOf(project.getInput(), input, block))
              .compileAll(project.getProjects(), block);
      return (field, where) -> values.get(field);
    }
    throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "this expression may read only its own row")
        .because("it cannot have a subquery, an aggregate or a function that returns rows")
        .toException();
  }
}
