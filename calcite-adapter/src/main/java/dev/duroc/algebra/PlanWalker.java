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

/** Walks plans into their subqueries and shared parts, which Calcite does not count as inputs. */
public final class PlanWalker {
  private PlanWalker() {}

  /** A node's calls of subqueries, those in one another's operands included. */
  public static List<RexCall> callsIn(RelNode node) {
    List<RexCall> calls = new ArrayList<>();
    Deque<RexNode> found = new ArrayDeque<>(RexTrees.find(node, PlanWalker::isCall));
    while (found.poll() instanceof RexCall call) {
      calls.add(call);
      found.addAll(RexTrees.find(call.getOperands(), PlanWalker::isCall));
    }
    return calls;
  }

  private static boolean isCall(RexNode expression) {
    return Subquery.of(expression) != null;
  }

  /** The plans that a node reads. */
  public static List<RelNode> of(RelNode node) {
    List<RelNode> plans = new ArrayList<>(node.getInputs());
    if (node instanceof SharedPlan shared) {
      plans.add(shared.plan());
    }
    callsIn(node).forEach(call -> plans.add(requireNonNull(Subquery.of(call)).plan()));
    return plans;
  }

  /** All the nodes of a plan, each once and after those that it reads. */
  public static List<RelNode> nodes(RelNode plan) {
    return ImmutableList.copyOf(Traverser.forGraph(PlanWalker::of).depthFirstPostOrder(plan));
  }
}
