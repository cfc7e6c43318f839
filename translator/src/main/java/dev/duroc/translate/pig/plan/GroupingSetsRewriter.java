package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.optimize.GroupingSetsExpansion;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.Guards;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Rewrites ROLLUP, CUBE and GROUPING SETS as a UNION of one GROUP for each grouping set. Pig's own
 * CUBE turns a NULL key into the string {@code unknown}, so only a textbook script uses it.
 */
final class GroupingSetsRewriter {
  private GroupingSetsRewriter() {}

  /**
   * Whether Pig's CUBE gives an aggregate's rows, under the assumptions that the script may make.
   */
  static boolean suitsPigsCube(Aggregate aggregate, PlanProperties properties) {
    RelNode source =
        aggregate.getInput() instanceof Project project ? project.getInput() : aggregate.getInput();
    List<RexNode> values =
        aggregate.getInput() instanceof Project project
            ? project.getProjects()
            : RelNodes.fields(source);
    List<RexNode> keys = Lists.transform(aggregate.getGroupSet().asList(), values::get);
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(keys, null);
    Guards guards = properties.guards();
    return isCubeOrRollup(aggregate)
        && aggregate.getAggCallList().stream().allMatch(call -> isPlain(call, values, read))
        && keys.stream().noneMatch(GroupingSetsRewriter::mayMakeNull)
        && read.asList().stream().allMatch(column -> properties.isFromDenseColumn(source, column))
        && !guards.needs(Guard.NO_ROWS)
        && !guards.needs(Guard.NULL_KEYS);
  }

  private static boolean isCubeOrRollup(Aggregate aggregate) {
    return aggregate.getGroupType() == Aggregate.Group.CUBE
        || aggregate.getGroupType() == Aggregate.Group.ROLLUP;
  }

  /** Whether a call needs no nested block, and reads no key, which CUBE blanks in its bags too. */
  private static boolean isPlain(AggregateCall call, List<RexNode> values, ImmutableBitSet keys) {
    if (GroupingSetsExpansion.isGrouping(call)) {
      return call.getArgList().size() == 1;
    }
    return EnumSet.of(SqlKind.COUNT, SqlKind.SUM, SqlKind.AVG, SqlKind.MIN, SqlKind.MAX)
            .contains(call.getAggregation().getKind())
        && !call.isDistinct()
        && !call.hasFilter()
        && !RelOptUtil.InputFinder.bits(Lists.transform(call.getArgList(), values::get), null)
            .intersects(keys);
  }

  private static boolean mayMakeNull(RexNode key) {
    return RexTrees.contains(
        key,
        part ->
            RexUtil.isNullLiteral(part, /* allowCast= */ true)
                || (part instanceof RexCall call
                    && call.getOperator().getName().matches("NULLIF|TRY_CAST")));
  }

  static RelNode expand(Aggregate aggregate, NodeComments comments) {
    List<RelNode> levels = new ArrayList<>();
    for (ImmutableBitSet keys : aggregate.getGroupSets()) {
      NodeComment comment = comments.of(aggregate);
      if (levels.isEmpty() && aggregate.getGroupSets().size() > 1) {
        comment =
            comment.and(
                (isCubeOrRollup(aggregate)
                        ? "Pig's CUBE would turn a NULL key into 'unknown', so group"
                        : "Group")
                    + " once for each level. The keys that a level leaves out are NULL.");
      }
      levels.add(level(aggregate, keys, comment, comments));
    }
    return levels.size() == 1
        ? levels.get(0)
        : comments.add(
            LogicalUnion.create(levels, true),
            NodeComment.of("All the levels together").named("all_levels"));
  }

  private static RelNode level(
      Aggregate aggregate, ImmutableBitSet keys, NodeComment comment, NodeComments comments) {
    RelBuilder builder =
        PlanFactories.newBuilder(aggregate.getCluster()).push(aggregate.getInput());
    RexBuilder rex = builder.getRexBuilder();
    List<RexNode> inputFields = builder.fields();
    List<AggregateCall> calls =
        aggregate.getAggCallList().stream()
            .filter(call -> !GroupingSetsExpansion.isGrouping(call))
            .map(
                call ->
                    call.adaptTo(
                        aggregate.getInput(),
                        call.getArgList(),
                        call.filterArg,
                        aggregate.hasEmptyGroup(),
                        keys.isEmpty()))
            .toList();
    RelNode groups = LogicalAggregate.create(aggregate.getInput(), List.of(), keys, null, calls);
    comments.add(
        groups, keys.isEmpty() ? comment.and("The grand total").named("grand_total") : comment);
    List<RexNode> results = RelNodes.fields(groups);
    List<RexNode> fields = new ArrayList<>();
    List<String> names = new ArrayList<>(aggregate.getRowType().getFieldNames());
    for (int key : aggregate.getGroupSet()) {
      fields.add(
          keys.get(key)
              ? results.get(keys.indexOf(key))
              : rex.makeNullLiteral(inputFields.get(key).getType()));
    }
    int next = keys.cardinality();
    for (AggregateCall call : aggregate.getAggCallList()) {
      if (GroupingSetsExpansion.isGrouping(call)) {
        String first =
            aggregate.getInput().getRowType().getFieldNames().get(call.getArgList().get(0));
        if (names.get(fields.size()).contains("$")) {
          names.set(
              fields.size(),
              first.contains("$") || call.getArgList().size() > 1
                  ? "grouping_id"
                  : "grouping_" + first);
        }
        fields.add(
            rex.makeLiteral(
                GroupingSetsExpansion.groupingBits(call.getArgList(), keys), call.getType()));
      } else {
        fields.add(results.get(next++));
      }
    }
    return LogicalProject.create(
        groups, List.of(), fields, SqlValidatorUtil.uniquify(names, true), Set.of());
  }
}
