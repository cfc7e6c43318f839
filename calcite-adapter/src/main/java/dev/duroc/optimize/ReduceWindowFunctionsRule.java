package dev.duroc.optimize;

import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;

/**
 * Applies each {@link AggregateReduction} in a projection's window functions.
 *
 * <pre>{@code
 * Project(AVG(x) OVER w)   =>   Project(SUM(x) OVER w / COUNT(x) OVER w)
 * }</pre>
 */
final class ReduceWindowFunctionsRule extends DurocRule {
  ReduceWindowFunctionsRule() {
    super(project -> project.operand(Project.class).predicate(Project::containsOver).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Project project = call.rel(0);
    RexBuilder rex = project.getCluster().getRexBuilder();
    List<RexNode> reduced =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            return AggregateReduction.appliesTo(over.getAggOperator()) ? reduce(over, rex) : over;
          }
        }.visitList(project.getProjects());
    if (!reduced.equals(project.getProjects())) {
      replace(call, call.builder().push(project.getInput()).project(reduced));
    }
  }

  private static RexNode reduce(RexOver over, RexBuilder rex) {
    AggregateReduction reduction =
        new AggregateReduction.Call(
                over.getAggOperator(),
                over.getOperands(),
                over.isDistinct(),
                List.of(),
                List.of(),
                over.getType(),
                rex)
            .reduce();
    return reduction
        .value()
        .apply(reduction.parts().stream().map(part -> call(part, over, rex)).toList());
  }

  private static RexNode call(AggregateReduction.Part part, RexOver over, RexBuilder rex) {
    RexWindow window = over.getWindow();
    RelDataType type = rex.deriveReturnType(part.function(), part.arguments());
    return rex.makeOver(
        rex.getTypeFactory().createTypeWithNullability(type, true),
        part.function(),
        part.arguments(),
        window.partitionKeys,
        window.orderKeys,
        window.getLowerBound(),
        window.getUpperBound(),
        window.getExclude(),
        window.isRows(),
        /* allowPartial= */ true,
        /* nullWhenCountZero= */ false,
        // A bag without duplicates grows with the result, and not with the frame.
        part.distinct() || over.isDistinct(),
        over.ignoreNulls());
  }
}
