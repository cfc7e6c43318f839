package dev.duroc.stage;

import com.google.common.collect.ImmutableList;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.Logic;
import dev.duroc.codegen.Row;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Stage;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/**
 * Rows on their way through a stage that has no end yet.
 *
 * @param branches one for each input of a union, in order
 * @param inputs the exchanges that can be freed once the stage has run
 */
record Flow(List<Branch> branches, List<Exchange> inputs) {
  static final Flow EMPTY = new Flow(List.of(), List.of());

  /** Generates a loop over a task's split. */
  interface Source {
    void generate(Block block, RowConsumer next);
  }

  /** Generates the code that turns one row into any number of others. */
  interface Step {
    void generate(Block block, Row row, RowConsumer next);
  }

  /** A source, with its steps so far. */
  record Branch(Source source, List<Split> splits) {}

  static Flow from(Source source, List<Split> splits) {
    return new Flow(List.of(new Branch(source, splits)), List.of());
  }

  /** A block that runs for each row of a cursor, until the pipeline is stopped. */
  static Block loopOver(Expression cursor, Block block) {
    return block.loop(Logic.and(Logic.not(ClassBuilder.STOPPED), Expressions.call(cursor, "next")));
  }

  static Flow union(List<Flow> flows) {
    return new Flow(
        flows.stream().flatMap(flow -> flow.branches.stream()).toList(),
        flows.stream().flatMap(flow -> flow.inputs.stream()).toList());
  }

  Flow then(Step step) {
    return new Flow(branches.stream().map(branch -> extend(branch, step)).toList(), inputs);
  }

  private static Branch extend(Branch branch, Step step) {
    Source source =
        (block, next) ->
            branch.source.generate(block, (inner, row) -> step.generate(inner, row, next));
    return new Branch(source, branch.splits);
  }

  Flow reading(Exchange exchange) {
    return new Flow(
        branches, ImmutableList.<Exchange>builder().addAll(inputs).add(exchange).build());
  }

  /** This flow, made fit to be run more than once. */
  Flow keepingItsInputs() {
    return new Flow(branches, List.of());
  }

  Stage into(RowConsumer sink, long rowsWanted) {
    ImmutableList.Builder<Stage.Branch> generated = ImmutableList.builder();
    for (Branch branch : branches) {
      ClassBuilder code = new ClassBuilder();
      branch.source.generate(code.newPhase(), sink);
      generated.add(new Stage.Branch(code.build(), ImmutableList.copyOf(branch.splits)));
    }
    return new Stage(generated.build(), rowsWanted, ThreadLocalRandom.current().nextLong());
  }
}
