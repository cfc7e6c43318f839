package dev.duroc.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.Traverser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * Traverses plans, including their subqueries and shared subplans, which Calcite does not count as
 * inputs.
 */
public final class PlanWalker {
  private PlanWalker() {}

  /**
   * Returns the subquery calls in a node's expressions, including those nested in another call's
   * operands.
   */
  public static List<RexCall> subqueryCalls(RelNode node) {
    List<RexCall> calls = new ArrayList<>();
    Deque<RexNode> found = new ArrayDeque<>(RexTrees.find(node, PlanWalker::isSubqueryCall));
    while (found.poll() instanceof RexCall call) {
      calls.add(call);
      found.addAll(RexTrees.find(call.getOperands(), PlanWalker::isSubqueryCall));
    }
    return calls;
  }

  private static boolean isSubqueryCall(RexNode expression) {
    return Subquery.of(expression) != null;
  }

  /** Returns the plans that a node reads: its inputs, its shared plan and its subqueries. */
  public static List<RelNode> children(RelNode node) {
    List<RelNode> plans = new ArrayList<>(node.getInputs());
    if (node instanceof SharedPlan shared) {
      plans.add(shared.plan());
    }
    subqueryCalls(node).forEach(call -> plans.add(requireNonNull(Subquery.of(call)).plan()));
    return plans;
  }

  /** Returns every node of a plan once, in post-order. */
  public static List<RelNode> nodes(RelNode plan) {
    return ImmutableList.copyOf(Traverser.forGraph(PlanWalker::children).depthFirstPostOrder(plan));
  }
}
