package dev.duroc.stage;

import com.google.common.collect.Lists;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.RelNodes;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.hash.BloomFilter;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexUtil;

/**
 * A Bloom filter on join keys, pushed down to where the keys are first available. It discards most
 * rows that the join would not match, so the operators in between have far less to group, shuffle
 * or join.
 */
public final class RuntimeFilter extends SingleRel {
  private final List<Integer> fields;
  private final EquiJoinKeys keys;
  private final Exchange otherSide;

  private RuntimeFilter(
      RelNode input, List<Integer> fields, EquiJoinKeys keys, Exchange otherSide) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.fields = fields;
    this.keys = keys;
    this.otherSide = otherSide;
  }

  /**
   * Returns {@code node} with a filter of {@code fields} by the keys of {@code otherSide}, pushed
   * down as far as possible.
   */
  static RelNode pushDown(
      RelNode node, List<Integer> fields, EquiJoinKeys keys, Exchange otherSide) {
    for (int input = 0; input < node.getInputs().size(); input++) {
      List<Integer> below = new ArrayList<>();
      for (int field : fields) {
        below.add(origin(node, input, field));
      }
      if (!below.contains(-1)) {
        List<RelNode> inputs = new ArrayList<>(node.getInputs());
        inputs.set(input, pushDown(inputs.get(input), below, keys, otherSide));
        return node.copy(node.getTraitSet(), inputs);
      }
    }
    return new RuntimeFilter(node, fields, keys, otherSide);
  }

  /**
   * Whether the rows that a filter discards would otherwise have gone into a hash table or an
   * exchange.
   */
  static boolean savesWork(RelNode node) {
    return node instanceof Join
        || node instanceof Aggregate
        || ((node instanceof Project || node instanceof Filter) && savesWork(node.getInput(0)));
  }

  /**
   * Returns the field of an input that {@code field} comes from, or -1 if filtering that input is
   * not equivalent to filtering the node's output.
   */
  private static int origin(RelNode node, int input, int field) {
    if (node instanceof Project project) {
      return project.getProjects().get(field) instanceof RexInputRef source
          ? source.getIndex()
          : -1;
    } else if (node instanceof Aggregate aggregate) {
      return field < aggregate.getGroupCount() ? aggregate.getGroupSet().nth(field) : -1;
    } else if (node instanceof Join join) {
      int width = RelNodes.width(join.getLeft());
      boolean padded =
          input == 0
              ? join.getJoinType().generatesNullsOnLeft()
              : join.getJoinType() != JoinRelType.INNER;
      return padded || (field >= width) != (input == 1) ? -1 : field - input * width;
    }
    return node instanceof GroupKeySort
            || (node instanceof Filter filter && RexUtil.isDeterministic(filter.getCondition()))
        ? field
        : -1;
  }

  PipelineBuilder.Step step() {
    return (block, row, next) -> {
      Expression probe =
          block
              .code()
              .newObject(
                  BloomFilter.Probe.class,
                  ClassBuilder.TASK,
                  StageRunner.idOf(otherSide, ExchangeHandle.Role.LOOKS_UP, block.code()));
      GeneratedRow materialized = row.materialize(fields, block);
      Expression passes = block.toVariable(BooleanExpressions.TRUE);
      CodeBlock probing = block.when(Expressions.call(probe, "isWorthProbing"));
      Expression key = RowPacker.newWriter(probing);
      keys.write(Lists.transform(fields, field -> materialized.get(field, probing)), key, probing);
      probing.assign(passes, Expressions.call(probe, "mayMatch", RowPacker.slice(key)));
      next.accept(block.when(passes), row);
    };
  }
}
