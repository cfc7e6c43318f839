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
 * Drops most of the rows that will find no match in a join further on, as soon as they have their
 * keys. What lies between then has far less to group, shuffle or join.
 */
public final class RuntimeFilter extends SingleRel {
  private final List<Integer> fields;
  private final EquiJoinKeys keys;
  private final Exchange others;

  private RuntimeFilter(RelNode input, List<Integer> fields, EquiJoinKeys keys, Exchange others) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.fields = fields;
    this.keys = keys;
    this.others = others;
  }

  /** A plan that sifts some of its fields by the keys of {@code others}, as early as it can. */
  static RelNode plan(RelNode node, List<Integer> fields, EquiJoinKeys keys, Exchange others) {
    for (int input = 0; input < node.getInputs().size(); input++) {
      List<Integer> below = new ArrayList<>();
      for (int field : fields) {
        below.add(origin(node, input, field));
      }
      if (!below.contains(-1)) {
        List<RelNode> inputs = new ArrayList<>(node.getInputs());
        inputs.set(input, plan(inputs.get(input), below, keys, others));
        return node.copy(node.getTraitSet(), inputs);
      }
    }
    return new RuntimeFilter(node, fields, keys, others);
  }

  /** Whether rows that are sifted would otherwise have gone into a table or an exchange. */
  static boolean savesWork(RelNode node) {
    return node instanceof Join
        || node instanceof Aggregate
        || ((node instanceof Project || node instanceof Filter) && savesWork(node.getInput(0)));
  }

  /**
   * The field of an input that a field comes from, if to drop rows there drops just those here;
   * else -1.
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
      Expression use =
          block
              .code()
              .newObject(
                  BloomFilter.Use.class,
                  ClassBuilder.TASK,
                  StageRunner.idOf(others, ExchangeHandle.Role.CONSULTS, block.code()));
      GeneratedRow fixed = row.fix(fields, block);
      Expression passes = block.keep(BooleanExpressions.TRUE);
      CodeBlock asking = block.when(Expressions.call(use, "isWorthAsking"));
      Expression key = RowPacker.newWriter(asking);
      keys.write(Lists.transform(fields, field -> fixed.get(field, asking)), key, asking);
      asking.assign(passes, Expressions.call(use, "mayMatch", RowPacker.slice(key)));
      next.accept(block.when(passes), row);
    };
  }
}
