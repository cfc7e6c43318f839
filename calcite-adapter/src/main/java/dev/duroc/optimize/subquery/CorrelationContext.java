package dev.duroc.optimize.subquery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What a correlated plan reads of an outer one, and the ways to bring its {@link DecorrelatedPlan}
 * rows into the form that an operator needs.
 */
public final class CorrelationContext {
  private final RelNode outer;
  private final List<RexNode> reads;
  private final List<RexNode> values;
  private final RexBuilder rex;

  /**
   * A correlation.
   *
   * @param reads the expressions by which the inner plan reads the outer row
   * @param values what each stands for, over the fields of {@code outer}
   */
  CorrelationContext(RelNode outer, List<RexNode> reads, List<RexNode> values) {
    this.outer = outer;
    this.reads = reads;
    this.values = values;
    this.rex = outer.getCluster().getRexBuilder();
  }

  /**
   * What the plan of a subquery's call, perhaps rewritten as {@code inner}, reads of {@code outer}.
   */
  public static CorrelationContext of(RexCall call, RelNode inner, RelNode outer) {
    List<RexNode> values = requireNonNull(Subquery.of(call)).outerValues(call);
    List<RexNode> reads = SubqueryRemover.readsIn(inner, part -> Subquery.Outer.indexOf(part) >= 0);
    return new CorrelationContext(
        outer, reads, Lists.transform(reads, read -> values.get(Subquery.Outer.indexOf(read))));
  }

  boolean isRead(RexNode part) {
    return reads.contains(part);
  }

  boolean readsOuter(List<RexNode> expressions) {
    return !RexTrees.find(expressions, this::isRead).isEmpty();
  }

  public List<RexNode> reads() {
    return reads;
  }

  /** Replaces each read with its value in the outer plan. */
  public RexShuttle inOuterPlan() {
    return reading(values);
  }

  /** Replaces each read with the expression at its position in a list. */
  RexShuttle reading(List<RexNode> fields) {
    return RexTrees.replacing(part -> isRead(part) ? fields.get(reads.indexOf(part)) : null);
  }

  /**
   * The same rows, without the promise that there is one, which no operator but a projection keeps.
   */
  public DecorrelatedPlan plain(DecorrelatedPlan rows) {
    return rows.alwaysOne() && !rows.conditions().isEmpty()
        ? bound(rows)
        : new DecorrelatedPlan(rows.plan(), rows.fields(), rows.conditions(), false);
  }

  /**
   * The same rows, joined with the distinct outer values, which become the first fields of the
   * plan. This always works, but the outer plan has to be read once more.
   */
  DecorrelatedPlan bound(DecorrelatedPlan rows) {
    RelBuilder builder = PlanFactories.newBuilder(outer.getCluster());
    RelNode domain = builder.push(RelNodes.project(outer, values)).distinct().build();
    DecorrelatedPlan joined =
        new DecorrelatedPlan(domain, List.of(), List.of(), false)
            .join(
                rows,
                rows.alwaysOne() ? JoinRelType.LEFT : JoinRelType.INNER,
                List.of(),
                reading(RelNodes.fields(domain)));
    return new DecorrelatedPlan(
        joined.plan(), joined.fields(), areOuterValues(RelNodes.fields(domain)), false);
  }

  /** The conditions that the first of some fields hold the outer row's values. */
  List<RexNode> areOuterValues(List<RexNode> fields) {
    return Streams.zip(
            fields.stream(),
            reads.stream(),
            (field, read) -> rex.makeCall(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, field, read))
        .toList();
  }

  /**
   * The same rows from a plan that has just the fields and then some keys, of which an outer row
   * selects one value. An operator that works on each key's rows apart so serves all outer rows.
   */
  DecorrelatedPlan keyed(DecorrelatedPlan written) {
    DecorrelatedPlan rows = plain(written);
    List<RexNode> columns = new ArrayList<>(rows.fields());
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode condition : rows.conditions()) {
      List<RexNode> sides = innerThenOuter(condition);
      if (!sides.isEmpty()) {
        RexNode key = new RexInputRef(columns.size(), sides.get(0).getType());
        columns.add(sides.get(0));
        conditions.add(
            rex.makeCall(((RexCall) withoutIsTrue(condition)).getOperator(), key, sides.get(1)));
      } else if (RelOptUtil.InputFinder.bits(condition).isEmpty()) {
        conditions.add(condition);
      }
    }
    if (conditions.size() < rows.conditions().size() || readsOuter(rows.fields())) {
      return keyed(bound(rows));
    }
    RelNode plan = RelNodes.project(rows.plan(), columns);
    return new DecorrelatedPlan(
        plan, RelNodes.fields(plan).subList(0, rows.fields().size()), conditions, false);
  }

  /** The sides of an equality between the inner row and the outer, or none for any other test. */
  private List<RexNode> innerThenOuter(RexNode condition) {
    if (withoutIsTrue(condition) instanceof RexCall test
        && test.isA(EnumSet.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))) {
      for (List<RexNode> sides : List.of(test.getOperands(), Lists.reverse(test.getOperands()))) {
        if (!readsOuter(sides.subList(0, 1))
            && RelOptUtil.InputFinder.bits(sides.get(1)).isEmpty()) {
          return sides;
        }
      }
    }
    return List.of();
  }

  private static RexNode withoutIsTrue(RexNode test) {
    return test.isA(SqlKind.IS_TRUE) ? ((RexCall) test).getOperands().get(0) : test;
  }

  /** Groups the rows. The result's fields are the groups' keys and then the functions. */
  public DecorrelatedPlan aggregate(
      DecorrelatedPlan input,
      ImmutableBitSet groups,
      Function<RelBuilder, List<RelBuilder.AggCall>> functions) {
    DecorrelatedPlan rows = keyed(input);
    ImmutableBitSet keys = ImmutableBitSet.range(rows.fields().size(), RelNodes.width(rows.plan()));
    RelBuilder builder = PlanFactories.newBuilder(outer.getCluster()).push(rows.plan());
    List<RelBuilder.AggCall> calls = functions.apply(builder);
    // The count keeps the one row of a result that has neither keys nor functions.
    builder.aggregate(
        builder.groupKey(groups.union(keys)), RelNodes.concat(calls, List.of(builder.count())));

    List<RexNode> results = builder.fields();
    int firstCall = groups.cardinality() + keys.cardinality();
    List<RexNode> fields =
        RelNodes.concat(
            results.subList(0, groups.cardinality()),
            results.subList(firstCall, firstCall + calls.size()));
    List<RexNode> moved =
        RelNodes.concat(rows.fields(), results.subList(groups.cardinality(), firstCall));
    return new DecorrelatedPlan(
        builder.build(), fields, RelNodes.over(rows.conditions(), moved, rex), groups.isEmpty());
  }

  /** A count that is 0 where no row was found to hold it. */
  public static RexNode orZero(RexNode count, RexBuilder rex) {
    return rex.makeCall(
        count.getType(),
        SqlStdOperatorTable.COALESCE,
        List.of(count, rex.makeZeroLiteral(count.getType())));
  }
}
