package dev.duroc.optimize;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Lets {@code x IN (SELECT y ...)} be hashed though it must tell NULL from false, by asking two
 * questions that are never NULL.
 *
 * <pre>{@code
 * Join(mark, x = y)        Project(CASE WHEN found THEN true WHEN unsure THEN null ELSE false END)
 *   left              =>     Join(mark=unsure, x IS NULL OR y_is_null)
 *   right                      Join(mark=found, x = y IS TRUE) of left and right
 *                              Aggregate(by y_is_null) of right
 * }</pre>
 */
final class NullAwareMarkJoinRule extends DurocRule {
  NullAwareMarkJoinRule() {
    super(
        join ->
            join.operand(Join.class)
                .predicate(j -> j.getJoinType() == JoinRelType.LEFT_MARK)
                .anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Join join = call.rel(0);
    int width = join.getLeft().getRowType().getFieldCount();
    List<RexNode> others = new ArrayList<>(RelOptUtil.conjunctions(join.getCondition()));
    List<RexNode> nullable = others.stream().filter(test -> test.getType().isNullable()).toList();
    if (nullable.size() != 1
        || !(nullable.get(0) instanceof RexCall equality && isLeftEqualsRight(equality, width))) {
      return;
    }
    others.remove(equality);
    RelBuilder builder = call.builder();
    builder.push(join.getLeft()).push(join.getRight());
    builder.join(
        JoinRelType.LEFT_MARK,
        builder.and(builder.and(others), builder.call(SqlStdOperatorTable.IS_TRUE, equality)));

    List<Integer> keys =
        RelOptUtil.InputFinder.bits(others, null).asList().stream()
            .filter(field -> field >= width)
            .toList();
    builder.push(join.getRight());
    List<RexNode> summary =
        new ArrayList<>(Lists.transform(keys, key -> builder.field(key - width)));
    summary.add(builder.isNull(RexUtil.shift(equality.getOperands().get(1), -width)));
    builder.project(summary).distinct();
    RexShuttle toSummary =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef field) {
            return field.getIndex() < width
                ? field
                : builder.field(2, 1, keys.indexOf(field.getIndex()));
          }
        };
    RexNode eitherIsNull =
        builder.or(builder.isNull(equality.getOperands().get(0)), builder.field(2, 1, keys.size()));
    builder.join(
        JoinRelType.LEFT_MARK, builder.and(builder.and(toSummary.visitList(others)), eitherIsNull));

    List<RexNode> fields = new ArrayList<>(builder.fields().subList(0, width));
    RexNode unknown = builder.getRexBuilder().makeNullLiteral(equality.getType());
    fields.add(
        builder.call(
            SqlStdOperatorTable.CASE,
            builder.field(width),
            builder.literal(true),
            builder.field(width + 1),
            unknown,
            builder.literal(false)));
    replace(call, builder.project(fields));
  }

  private static boolean isLeftEqualsRight(RexCall test, int leftWidth) {
    return test.isA(SqlKind.EQUALS)
        && RelOptUtil.InputFinder.bits(test.getOperands().get(0)).length() <= leftWidth
        && RelOptUtil.InputFinder.bits(test.getOperands().get(1)).nextSetBit(0) >= leftWidth;
  }
}
