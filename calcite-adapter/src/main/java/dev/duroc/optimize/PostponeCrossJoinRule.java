package dev.duroc.optimize;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Puts off joining an input that no equality connects with those before it.
 *
 * <pre>{@code
 * Join(a.x = c.x AND b.y = c.y)        Join(b.y = c.y)
 *   Join(true)                           Join(a.x = c.x)
 *     a                           =>       a
 *     b                                    c
 *   c                                    b
 * }</pre>
 *
 * Otherwise inputs stay in the order in which they were written.
 */
final class PostponeCrossJoinRule extends DurocRule {
  PostponeCrossJoinRule() {
    super(join -> join.operand(Join.class).predicate(PostponeCrossJoinRule::isInner).anyInputs());
  }

  /** An input of a run of inner joins, and its fields' positions in their result. */
  private record Input(RelNode plan, ImmutableBitSet fields) {}

  @Override
  public void onMatch(RelOptRuleCall call) {
    List<Input> written = new ArrayList<>();
    List<RexNode> tests = new ArrayList<>();
    collect(call.rel(0), 0, written, tests);
    List<Input> ordered = order(written, tests);
    if (ordered.equals(written)) {
      return;
    }
    RelBuilder builder = call.builder().push(ordered.get(0).plan());
    List<Integer> positions = new ArrayList<>(ordered.get(0).fields().asList());
    for (Input input : ordered.subList(1, ordered.size())) {
      builder.push(input.plan()).join(JoinRelType.INNER, builder.literal(true));
      positions.addAll(input.fields().asList());
    }
    RelNode product = builder.build();
    List<RexNode> restored =
        IntStream.range(0, positions.size())
            .<RexNode>mapToObj(i -> RexInputRef.of(positions.indexOf(i), product.getRowType()))
            .toList();
    // The next phase moves each test back into the lowest join that can make it.
    replace(call, builder.push(product).project(restored).filter(tests));
  }

  private static boolean isInner(Join join) {
    return join.getJoinType() == JoinRelType.INNER;
  }

  private static void collect(RelNode node, int start, List<Input> inputs, List<RexNode> tests) {
    if (node.stripped() instanceof Join join && isInner(join)) {
      collect(join.getLeft(), start, inputs, tests);
      collect(join.getRight(), start + join.getLeft().getRowType().getFieldCount(), inputs, tests);
      tests.addAll(RelOptUtil.conjunctions(RexUtil.shift(join.getCondition(), start)));
    } else {
      inputs.add(
          new Input(node, ImmutableBitSet.range(start, start + node.getRowType().getFieldCount())));
    }
  }

  private static List<Input> order(List<Input> written, List<RexNode> tests) {
    List<Input> waiting = new ArrayList<>(written);
    List<Input> ordered = new ArrayList<>();
    ImmutableBitSet joined = ImmutableBitSet.of();
    while (!waiting.isEmpty()) {
      ImmutableBitSet before = joined;
      Input next =
          waiting.stream()
              .filter(
                  input -> tests.stream().anyMatch(test -> connects(test, before, input.fields())))
              .findFirst()
              .orElse(waiting.get(0));
      waiting.remove(next);
      ordered.add(next);
      joined = joined.union(next.fields());
    }
    return ordered;
  }

  private static boolean connects(RexNode test, ImmutableBitSet left, ImmutableBitSet right) {
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(test);
    return test.isA(SqlKind.EQUALS)
        && read.intersects(left)
        && read.intersects(right)
        && left.union(right).contains(read);
  }
}
