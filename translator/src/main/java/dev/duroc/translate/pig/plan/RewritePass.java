package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;

/** One pass over a plan. Each node keeps its row type, and one with several readers stays one. */
abstract class RewritePass {
  final NodeComments comments;
  private final Map<RelNode, RelNode> done = new HashMap<>();

  RewritePass(NodeComments comments) {
    this.comments = comments;
  }

  /** What a node becomes. It need have only the node's columns first, under any names. */
  abstract RelNode rewrite(RelNode node);

  final RelNode apply(RelNode node) {
    RelNode result = done.get(node);
    if (result == null) {
      result = RelNodes.conform(rewrite(node), node.getRowType());
      done.put(node, result);
      done.put(result, result);
    }
    return result;
  }

  /** The same node, with its caption, over rewritten inputs. */
  final RelNode withInputs(RelNode node) {
    List<RelNode> inputs = node.getInputs().stream().map(this::apply).toList();
    return inputs.equals(node.getInputs())
        ? node
        : comments.copy(node, node.copy(node.getTraitSet(), inputs));
  }
}
