package dev.duroc.algebra;

import com.google.common.collect.FluentIterable;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/** Finds the file scans in a plan, including those in its subqueries. */
public final class FileScans {
  private FileScans() {}

  public static List<FileScan> in(RelNode plan) {
    return in(plan, node -> true);
  }

  /** Returns the scans in a plan, descending only into the nodes that satisfy the predicate. */
  public static List<FileScan> in(RelNode plan, Predicate<RelNode> shouldDescend) {
    Traverser<RelNode> nodes =
        Traverser.forGraph(
            node -> shouldDescend.test(node) ? inputsAndSubqueries(node) : List.of());
    return FluentIterable.from(nodes.breadthFirst(plan)).filter(FileScan.class).toList();
  }

  /** Whether a plan only filters and projects the rows of one source, which so keep their order. */
  public static boolean isPipeline(RelNode plan) {
    return plan.getInputs().isEmpty()
        || ((plan instanceof Project || plan instanceof Filter)
            && !(plan instanceof Project project && project.containsOver())
            && inputsAndSubqueries(plan).size() == 1
            && isPipeline(plan.getInput(0)));
  }

  private static List<RelNode> inputsAndSubqueries(RelNode node) {
    List<RelNode> inputs = new ArrayList<>(node.getInputs());
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            if (call.getOperator() instanceof Subquery subquery) {
              inputs.add(subquery.plan());
            }
            return super.visitCall(call);
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            inputs.add(subquery.rel);
            return super.visitSubQuery(subquery);
          }
        });
    return inputs;
  }
}
