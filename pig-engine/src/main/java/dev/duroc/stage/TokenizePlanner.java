package dev.duroc.stage;

import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.RelNodes;
import dev.duroc.builtin.PigRegexFunctions;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.runtime.Tokenizer;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.required.RequiredProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Plans {@code FLATTEN(TOKENIZE(text))} as a loop over the bytes of the string. */
final class TokenizePlanner {
  private TokenizePlanner() {}

  static Optional<PipelineBuilder> plan(
      Flatten flatten, RequiredProperties required, PlanExecutor executor) {
    if (!(flatten.getInput() instanceof Project project)
        || !PigRegexFunctions.isPlainTokenize(project.getProjects().get(flatten.field()))) {
      return Optional.empty();
    }
    List<RexNode> fields = new ArrayList<>(project.getProjects());
    fields.set(flatten.field(), ((RexCall) fields.get(flatten.field())).getOperands().get(0));
    PipelineBuilder texts =
        executor.plan(RelNodes.project(project.getInput(), fields), required.onInput(flatten, 0));
    return Optional.of(texts.then(step(flatten, required)));
  }

  private static PipelineBuilder.Step step(Flatten flatten, RequiredProperties required) {
    return (block, row, next) -> {
      GeneratedRow outer = row.materialize(required.fields(flatten), block);
      GeneratedValue text = row.get(flatten.field(), block).forWriting(String.class, block);
      Expression tokens = block.code().newObject(Tokenizer.class);
      block.when(BooleanExpressions.not(text.isNull())).call(tokens, "start", text.content());

      // A null string produces a null bag, which FLATTEN turns into one row.
      Expression isNull = block.toVariable(text.isNull());
      Expression nullAhead = block.toVariable(isNull);
      CodeBlock each =
          block.loop(Expressions.condition(isNull, nullAhead, Expressions.call(tokens, "next")));
      each.assign(nullAhead, BooleanExpressions.FALSE);
      GeneratedValue token =
          new GeneratedValue(isNull, block.code().once(Expressions.call(tokens, "token")));
      next.accept(each, outer.withTuple(flatten.field(), isNull, List.of(token)));
    };
  }
}
