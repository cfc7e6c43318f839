package dev.duroc.optimize;

import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.plan.hep.HepProgramBuilder;
import org.apache.calcite.rel.RelNode;

/** Rules in fixed phases. The rules of a phase run until none of them applies. */
final class RulePhases {
  private final HepProgram program;

  @SafeVarargs
  RulePhases(List<RelOptRule>... phases) {
    HepProgramBuilder builder = HepProgram.builder();
    for (List<RelOptRule> rules : phases) {
      builder.addRuleCollection(rules);
    }
    this.program = builder.build();
  }

  RelNode apply(RelNode plan) {
    HepPlanner planner = new HepPlanner(program);
    planner.setRoot(plan);
    return planner.findBestExp();
  }
}
