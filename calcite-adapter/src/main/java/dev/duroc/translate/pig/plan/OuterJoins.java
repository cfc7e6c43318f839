package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Algebra;
import dev.duroc.algebra.Plans;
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

/** Leaves only equalities in a join that keeps, drops or marks the rows that match nothing. */
final class OuterJoins {
  private final Captions captions;
  private final Facts facts;

  OuterJoins(Captions captions, Facts facts) {
    this.captions = captions;
    this.facts = facts;
  }

  /** A plan that starts with the join's columns. */
  RelNode plan(Join join) {
    int width = Plans.width(join.getLeft());
    JoinKeys condition = JoinKeys.of(join);
    List<RexNode> ofLeft = new ArrayList<>();
    List<RexNode> ofRight = new ArrayList<>();
    for (RexNode test : condition.rest()) {
      ImmutableBitSet read = RelOptUtil.InputFinder.bits(test);
      if (!RexUtil.isDeterministic(test) || (read.length() > width && read.nextSetBit(0) < width)) {
        return byPairs(join);
      }
      (read.length() <= width ? ofLeft : ofRight).add(test);
    }
    JoinRelType type = join.getJoinType();
    RelNode left = join.getLeft();
    RelNode right = join.getRight();
    if (type == JoinRelType.RIGHT || type == JoinRelType.SEMI) {
      left = Plans.filter(left, ofLeft);
      ofLeft.clear();
    }
    if (!type.generatesNullsOnLeft()) {
      right = Plans.filter(right, RexUtil.shift(ofRight, -width));
      ofRight.clear();
    }
    List<RexNode> tests = new ArrayList<>(Lists.transform(condition.keys(), JoinKeys.Key::test));
    Caption caption = captions.of(join);
    if (!ofLeft.isEmpty() || !ofRight.isEmpty()) {
      caption =
          caption.and(
              "A row that fails its part of the condition stays, but gets a NULL key, which matches nothing.");
      RelBuilder builder = Algebra.newBuilder(join.getCluster());
      Optional<JoinKeys.Key> plain =
          condition.keys().stream().filter(key -> !key.matchesNulls()).findFirst();
      plain.ifPresent(key -> tests.remove(key.test()));
      RexNode leftKey = plain.map(JoinKeys.Key::left).orElse(builder.literal(1));
      RexNode rightKey =
          plain.map(key -> RexUtil.shift(key.right(), width)).orElse(builder.literal(1));
      tests.add(
          JoinKeys.equality(
              Plans.nullUnless(builder.and(ofLeft), leftKey, builder.getRexBuilder()),
              Plans.nullUnless(builder.and(ofRight), rightKey, builder.getRexBuilder()),
              builder));
    }
    return captions.add(Plans.join(left, right, type, tests), caption);
  }

  /** Finds the pairs that match as an inner join would, and then looks each left row up in them. */
  private RelNode byPairs(Join join) {
    if (join.getJoinType().generatesNullsOnLeft()) {
      return join.getJoinType() == JoinRelType.RIGHT ? swapped(join, JoinRelType.LEFT) : full(join);
    }
    RelBuilder builder = Algebra.newBuilder(join.getCluster());
    RelNode rows = join.getLeft();
    int width = Plans.width(rows);
    Caption caption =
        captions
            .of(join)
            .and(
                "Pig joins only on equality. So find the matching pairs first, then look each row up in them.");
    Optional<RexNode> key =
        Plans.fields(rows).stream()
            .filter(
                field ->
                    facts.neverNull(join.getLeft(), field)
                        && facts.isUnique(join.getLeft(), Facts.columnsAmong(List.of(field))))
            .findFirst();
    WindowPlanning numbering = new WindowPlanning(rows, captions, facts);
    RexNode id =
        key.orElseGet(
            () ->
                numbering.add(
                    Frame.whole(List.of(), List.of())
                        .count(builder, SqlStdOperatorTable.ROW_NUMBER),
                    caption.and("A number tells the rows apart.")));
    rows = numbering.plan();
    InnerJoins pairs = new InnerJoins(captions);
    List<RexNode> left = pairs.add(rows, Caption.NONE).subList(0, width);
    List<RexNode> right = pairs.add(join.getRight(), key.isPresent() ? caption : Caption.NONE);
    pairs.require(
        Plans.over(
            RelOptUtil.conjunctions(join.getCondition()),
            Plans.concat(left, right),
            builder.getRexBuilder()),
        Caption.NONE);
    boolean outer = join.getJoinType() == JoinRelType.LEFT;
    RelNode matches = pairs.build(Plans.concat(List.of(id), outer ? right : List.of()));
    if (outer) {
      captions.name(matches, "partners");
    }
    RelNode found =
        Plans.join(
            rows,
            matches,
            join.getJoinType(),
            List.of(builder.equals(id, new RexInputRef(Plans.width(rows), id.getType()))));
    captions.add(
        found,
        Caption.saying(
            outer
                ? "Join the matches back, keeping the rows that have none."
                : "Look each row up in the pairs."));
    List<RexNode> fields = Plans.fields(found);
    return Plans.project(
        found,
        Plans.concat(
            fields.subList(0, width), Util.skip(fields, Plans.width(rows) + (outer ? 1 : 0))));
  }

  /** The join from its right side, with the columns in the order written. */
  private RelNode swapped(Join join, JoinRelType type) {
    RexBuilder rex = join.getCluster().getRexBuilder();
    int width = Plans.width(join.getRight());
    List<RexNode> moved =
        Plans.concat(
            RexUtil.shift(Plans.fields(join.getLeft()), width), Plans.fields(join.getRight()));
    Join turned =
        (Join)
            Plans.join(
                join.getRight(),
                join.getLeft(),
                type,
                Plans.over(List.of(join.getCondition()), moved, rex));
    RelNode plan = byPairs(captions.add(turned, captions.of(join)));
    List<RexNode> fields = Plans.fields(plan);
    List<RexNode> left =
        type == JoinRelType.LEFT
            ? Util.skip(fields, width)
            : Plans.fields(join.getLeft()).stream()
                .<RexNode>map(field -> rex.makeNullLiteral(field.getType()))
                .toList();
    return Plans.project(plan, Plans.concat(left, fields.subList(0, width)), join.getRowType());
  }

  private RelNode full(Join join) {
    Join left =
        (Join)
            Plans.join(
                join.getLeft(), join.getRight(), JoinRelType.LEFT, List.of(join.getCondition()));
    RelNode both =
        LogicalUnion.create(
            List.of(
                Plans.conform(byPairs(captions.add(left, captions.of(join))), join.getRowType()),
                swapped(join, JoinRelType.ANTI)),
            true);
    return captions.add(
        both,
        Caption.saying(
            "A FULL JOIN is a LEFT JOIN, and the right side's rows that match nothing."));
  }
}
