package dev.duroc.stage;

import com.google.common.collect.Lists;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.RelNodes;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.row.IntegerKeySet;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.hash.BloomFilter;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.RowPacker;
import dev.duroc.stage.pipeline.StageRunner;
import dev.duroc.stage.required.RequiredProperties;
import dev.duroc.stage.scan.JoinKeyPredicate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * A filter by the keys of a join's other side, pushed down towards the scan. It discards most rows
 * that the join would not match, so the operators in between have far less to group, shuffle or
 * join. Integers are tested against a set, which the scan also gets; other keys against a Bloom
 * filter.
 */
public final class RuntimeFilter extends SingleRel {
  private final PipelineBuilder.Step step;
  private final List<RexNode> predicates;

  private RuntimeFilter(RelNode input, PipelineBuilder.Step step, List<RexNode> predicates) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.step = step;
    this.predicates = predicates;
  }

  /**
   * Returns {@code node} with a filter of {@code fields} by a Bloom filter of the keys of {@code
   * otherSide}.
   */
  static RelNode byBloomFilter(
      RelNode node, List<Integer> fields, EquiJoinKeys keys, Exchange otherSide) {
    return pushDown(
        node,
        fields,
        (input, below) -> new RuntimeFilter(input, probe(below, keys, otherSide), List.of()));
  }

  /** Returns {@code node} with a filter of one field by a set of integers. */
  static RelNode byKeySet(RelNode node, int field, IntegerKeySet keys) {
    return pushDown(
        node,
        List.of(field),
        (input, below) -> {
          RexNode predicate = new JoinKeyPredicate(below.get(0), keys).over(input);
          return new RuntimeFilter(
              input,
              (block, row, next) ->
                  next.accept(RowOperators.compiler(input, row).whenTrue(predicate, block), row),
              List.of(predicate));
        });
  }

  /** The aggregates that a filter of some fields would be pushed below. */
  static List<Aggregate> aggregatesAbove(RelNode node, List<Integer> fields) {
    List<Aggregate> passed = new ArrayList<>();
    RelNode current = node;
    for (Optional<Origin> origin = origin(node, fields);
        origin.isPresent();
        origin = origin(current, origin.get().fields())) {
      if (current instanceof Aggregate aggregate) {
        passed.add(aggregate);
      }
      current = current.getInput(origin.get().input());
    }
    return passed;
  }

  private static RelNode pushDown(
      RelNode node,
      List<Integer> fields,
      BiFunction<RelNode, List<Integer>, RuntimeFilter> filter) {
    Origin origin = origin(node, fields).orElse(null);
    if (origin == null) {
      return filter.apply(node, fields);
    }
    List<RelNode> inputs = new ArrayList<>(node.getInputs());
    inputs.set(origin.input(), pushDown(inputs.get(origin.input()), origin.fields(), filter));
    return node.copy(node.getTraitSet(), inputs);
  }

  /** The fields of one of a node's inputs by which it can be filtered in the node's place. */
  private record Origin(int input, List<Integer> fields) {}

  private static Optional<Origin> origin(RelNode node, List<Integer> fields) {
    return IntStream.range(0, node.getInputs().size())
        .mapToObj(
            input ->
                new Origin(
                    input, fields.stream().map(field -> origin(node, input, field)).toList()))
        .filter(origin -> !origin.fields().contains(-1))
        .findFirst();
  }

  PipelineBuilder plan(RequiredProperties required, PlanExecutor executor) {
    return executor.plan(getInput(), required.filteredBy(predicates)).then(step);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new RuntimeFilter(sole(inputs), step, predicates);
  }

  /**
   * Whether the rows that a filter discards would otherwise have gone into a hash table or an
   * exchange.
   */
  static boolean savesWork(RelNode node) {
    return node instanceof Join
        || node instanceof Aggregate
        || ((node instanceof Project || node instanceof Filter || node instanceof RuntimeFilter)
            && savesWork(node.getInput(0)));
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
    // A scan's own filter comes first, so that a key is not parsed in a row that it rejects.
    boolean isFilter =
        node instanceof RuntimeFilter
            || (node instanceof Filter filter && RexUtil.isDeterministic(filter.getCondition()));
    return node instanceof GroupKeySort || (isFilter && savesWork(node)) ? field : -1;
  }

  private static PipelineBuilder.Step probe(
      List<Integer> fields, EquiJoinKeys keys, Exchange otherSide) {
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
