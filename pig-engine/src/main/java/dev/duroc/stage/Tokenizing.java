package dev.duroc.stage;

import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.Plans;
import dev.duroc.builtin.PatternFunctions;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Value;
import dev.duroc.runtime.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Plans {@code FLATTEN(TOKENIZE(text))} as a loop over the bytes of the text. */
final class Tokenizing {
  private Tokenizing() {}

  static Optional<Flow> plan(Flatten flatten, Demand demand, Planner planner) {
    if (!(flatten.getInput() instanceof Project project)
        || !PatternFunctions.isPlainTokenize(project.getProjects().get(flatten.field()))) {
      return Optional.empty();
    }
    List<RexNode> fields = new ArrayList<>(project.getProjects());
    fields.set(flatten.field(), ((RexCall) fields.get(flatten.field())).getOperands().get(0));
    Flow texts =
        planner.plan(Plans.project(project.getInput(), fields), demand.onInput(flatten, 0));
    return Optional.of(texts.then(step(flatten, demand)));
  }

  private static Flow.Step step(Flatten flatten, Demand demand) {
    return (block, row, next) -> {
      Row outer = row.fix(demand.fields(flatten), block);
      Value text = row.get(flatten.field(), block).forWriting(String.class, block);
      Expression tokens = block.code().newObject(Tokenizer.class);
      block.when(Logic.not(text.isNull())).call(tokens, "start", text.content());

      // A null text has a null bag, and FLATTEN makes one row of that.
      Expression isNull = block.keep(text.isNull());
      Expression nullAhead = block.keep(isNull);
      Block each =
          block.loop(Expressions.condition(isNull, nullAhead, Expressions.call(tokens, "next")));
      each.assign(nullAhead, Logic.FALSE);
      Value token = new Value(isNull, block.code().once(Expressions.call(tokens, "token")));
      next.accept(each, outer.withTuple(flatten.field(), isNull, List.of(token)));
    };
  }
}
