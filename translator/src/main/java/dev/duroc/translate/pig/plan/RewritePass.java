package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;

/**
 * One rewrite pass over a plan. Each node keeps its row type, and a node with several consumers
 * stays shared.
 */
abstract class RewritePass {
  final NodeComments comments;
  private final Map<RelNode, RelNode> rewritten = new HashMap<>();

  RewritePass(NodeComments comments) {
    this.comments = comments;
  }

  /**
   * Rewrites one node. The result must start with the node's columns, but may rename them and add
   * others.
   */
  abstract RelNode rewrite(RelNode node);

  final RelNode apply(RelNode node) {
    RelNode result = rewritten.get(node);
    if (result == null) {
      result = RelNodes.conform(rewrite(node), node.getRowType());
      rewritten.put(node, result);
      rewritten.put(result, result);
    }
    return result;
  }

  /** A copy of the node, with its comment, over rewritten inputs. */
  final RelNode withInputs(RelNode node) {
    List<RelNode> inputs = node.getInputs().stream().map(this::apply).toList();
    return inputs.equals(node.getInputs())
        ? node
        : comments.copy(node, node.copy(node.getTraitSet(), inputs));
  }
}
