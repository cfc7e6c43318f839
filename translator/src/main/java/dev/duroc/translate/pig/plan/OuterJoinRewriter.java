package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** Rewrites an outer, semi, anti or mark join so that its condition has only equalities. */
final class OuterJoinRewriter {
  private final NodeComments comments;
  private final PlanProperties properties;

  OuterJoinRewriter(NodeComments comments, PlanProperties properties) {
    this.comments = comments;
    this.properties = properties;
  }

  /** Returns an equivalent plan whose first columns are the join's. */
  RelNode rewrite(Join join) {
    int width = RelNodes.width(join.getLeft());
    EquiJoinCondition condition = EquiJoinCondition.of(join);
    List<RexNode> ofLeft = new ArrayList<>();
    List<RexNode> ofRight = new ArrayList<>();
    for (RexNode predicate : condition.residual()) {
      ImmutableBitSet read = RelOptUtil.InputFinder.bits(predicate);
      if (!RexUtil.isDeterministic(predicate)
          || (read.length() > width && read.nextSetBit(0) < width)) {
        return viaInnerJoin(join);
      }
      (read.length() <= width ? ofLeft : ofRight).add(predicate);
    }
    JoinRelType type = join.getJoinType();
    RelNode left = join.getLeft();
    RelNode right = join.getRight();
    if (type == JoinRelType.RIGHT || type == JoinRelType.SEMI) {
      left = RelNodes.filter(left, ofLeft);
      ofLeft.clear();
    }
    if (!type.generatesNullsOnLeft()) {
      right = RelNodes.filter(right, RexUtil.shift(ofRight, -width));
      ofRight.clear();
    }
    List<RexNode> predicates =
        new ArrayList<>(Lists.transform(condition.keys(), EquiJoinCondition.Key::predicate));
    NodeComment comment = comments.of(join);
    if (!ofLeft.isEmpty() || !ofRight.isEmpty()) {
      comment =
          comment.and(
              "A row that fails its part of the condition stays, but gets a NULL key, which matches nothing.");
      RelBuilder builder = PlanFactories.newBuilder(join.getCluster());
      Optional<EquiJoinCondition.Key> plain =
          condition.keys().stream().filter(key -> !key.matchesNulls()).findFirst();
      plain.ifPresent(key -> predicates.remove(key.predicate()));
      RexNode leftKey = plain.map(EquiJoinCondition.Key::left).orElse(builder.literal(1));
      RexNode rightKey =
          plain.map(key -> RexUtil.shift(key.right(), width)).orElse(builder.literal(1));
      predicates.add(
          EquiJoinCondition.equality(
              RelNodes.nullUnless(builder.and(ofLeft), leftKey, builder.getRexBuilder()),
              RelNodes.nullUnless(builder.and(ofRight), rightKey, builder.getRexBuilder()),
              builder));
    }
    return comments.add(RelNodes.join(left, right, type, predicates), comment);
  }

  /** Finds the matching pairs with an inner join, and then looks up each left row in them. */
  private RelNode viaInnerJoin(Join join) {
    if (join.getJoinType().generatesNullsOnLeft()) {
      return join.getJoinType() == JoinRelType.RIGHT ? swapped(join, JoinRelType.LEFT) : full(join);
    }
    RelBuilder builder = PlanFactories.newBuilder(join.getCluster());
    RelNode rows = join.getLeft();
    int width = RelNodes.width(rows);
    NodeComment comment =
        comments
            .of(join)
            .and(
                "Pig joins only on equality. So find the matching pairs first, then look each row up in them.");
    Optional<RexNode> key =
        RelNodes.fields(rows).stream()
            .filter(
                field ->
                    properties.neverNull(join.getLeft(), field)
                        && properties.isUnique(
                            join.getLeft(), PlanProperties.columnsAmong(List.of(field))))
            .findFirst();
    WindowPlanner numbering = new WindowPlanner(rows, comments, properties);
    RexNode id =
        key.orElseGet(
            () ->
                numbering.add(
                    PigWindowSpec.whole(List.of(), List.of())
                        .count(builder, SqlStdOperatorTable.ROW_NUMBER),
                    comment.and("A number tells the rows apart.")));
    rows = numbering.plan();
    InnerJoinPlanner pairs = new InnerJoinPlanner(comments);
    List<RexNode> left = pairs.add(rows, NodeComment.NONE).subList(0, width);
    List<RexNode> right = pairs.add(join.getRight(), key.isPresent() ? comment : NodeComment.NONE);
    pairs.addPredicates(
        RelNodes.substitute(
            RelOptUtil.conjunctions(join.getCondition()),
            RelNodes.concat(left, right),
            builder.getRexBuilder()),
        NodeComment.NONE);
    boolean outer = join.getJoinType() == JoinRelType.LEFT;
    RelNode matches = pairs.build(RelNodes.concat(List.of(id), outer ? right : List.of()));
    if (outer) {
      comments.name(matches, "partners");
    }
    RelNode found =
        RelNodes.join(
            rows,
            matches,
            join.getJoinType(),
            List.of(builder.equals(id, new RexInputRef(RelNodes.width(rows), id.getType()))));
    comments.add(
        found,
        NodeComment.of(
            outer
                ? "Join the matches back, keeping the rows that have none."
                : "Look each row up in the pairs."));
    List<RexNode> fields = RelNodes.fields(found);
    return RelNodes.project(
        found,
        RelNodes.concat(
            fields.subList(0, width), Util.skip(fields, RelNodes.width(rows) + (outer ? 1 : 0))));
  }

  /** Rewrites the join with its inputs swapped, and restores the original column order. */
  private RelNode swapped(Join join, JoinRelType type) {
    RexBuilder rex = join.getCluster().getRexBuilder();
    int width = RelNodes.width(join.getRight());
    List<RexNode> moved =
        RelNodes.concat(
            RexUtil.shift(RelNodes.fields(join.getLeft()), width),
            RelNodes.fields(join.getRight()));
    Join reversed =
        (Join)
            RelNodes.join(
                join.getRight(),
                join.getLeft(),
                type,
                RelNodes.substitute(List.of(join.getCondition()), moved, rex));
    RelNode plan = viaInnerJoin(comments.add(reversed, comments.of(join)));
    List<RexNode> fields = RelNodes.fields(plan);
    List<RexNode> left =
        type == JoinRelType.LEFT
            ? Util.skip(fields, width)
            : RelNodes.fields(join.getLeft()).stream()
                .<RexNode>map(field -> rex.makeNullLiteral(field.getType()))
                .toList();
    return RelNodes.project(
        plan, RelNodes.concat(left, fields.subList(0, width)), join.getRowType());
  }

  private RelNode full(Join join) {
    Join left =
        (Join)
            RelNodes.join(
                join.getLeft(), join.getRight(), JoinRelType.LEFT, List.of(join.getCondition()));
    RelNode both =
        LogicalUnion.create(
            List.of(
                RelNodes.conform(
                    viaInnerJoin(comments.add(left, comments.of(join))), join.getRowType()),
                swapped(join, JoinRelType.ANTI)),
            true);
    return comments.add(
        both,
        NodeComment.of(
            "A FULL JOIN is a LEFT JOIN, and the right side's rows that match nothing."));
  }
}
