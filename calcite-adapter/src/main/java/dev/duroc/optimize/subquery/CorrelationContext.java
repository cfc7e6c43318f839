package dev.duroc.optimize.subquery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.algebra.Subquery;
import dev.duroc.sql.function.base.TypeFamily;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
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
 * The outer references of a correlated plan, and the conversions of a {@link DecorrelatedPlan} into
 * the form that each operator needs.
 */
public final class CorrelationContext {
  private final RelNode outer;
  private final List<RexNode> outerReferences;
  private final List<RexNode> values;
  private final RexBuilder rex;

  /**
   * Creates the context for one correlated plan.
   *
   * @param outerReferences the expressions by which the inner plan refers to the outer row
   * @param values the value of each reference, over the fields of {@code outer}
   */
  CorrelationContext(RelNode outer, List<RexNode> outerReferences, List<RexNode> values) {
    this.outer = outer;
    this.outerReferences = outerReferences;
    this.values = values;
    this.rex = outer.getCluster().getRexBuilder();
  }

  /**
   * Creates the context for a subquery call over {@code outer}. {@code inner} is the subquery's
   * plan, possibly rewritten.
   */
  public static CorrelationContext of(RexCall call, RelNode inner, RelNode outer) {
    List<RexNode> values = requireNonNull(Subquery.of(call)).outerValues(call);
    List<RexNode> outerReferences =
        SubqueryRemover.findInPlan(inner, part -> Subquery.Outer.indexOf(part) >= 0);
    return new CorrelationContext(
        outer,
        outerReferences,
        Lists.transform(
            outerReferences, reference -> values.get(Subquery.Outer.indexOf(reference))));
  }

  /**
   * Adds the text of each outer value that can equal another and yet give another result, as 1.0
   * and 1.00 do, or a month and 30 days. The domain then keeps such values apart.
   */
  CorrelationContext withSpellings() {
    List<RexNode> moreReferences = new ArrayList<>(outerReferences);
    List<RexNode> moreValues = new ArrayList<>(values);
    for (int i = 0; i < values.size(); i++) {
      RelDataType whole = values.get(i).getType();
      RelDataType type =
          SqlArrays.isPlainArray(whole) ? requireNonNull(whole.getComponentType()) : whole;
      TypeFamily family = TypeFamily.of(type);
      if (family == TypeFamily.INTERVAL
          || family == TypeFamily.JSONB
          || (family == TypeFamily.NUMERIC && DurocTypeSystem.isUnconstrained(type))) {
        RelDataType text =
            rex.getTypeFactory()
                .createTypeWithNullability(TypeFamily.TEXT.toType(rex.getTypeFactory()), true);
        moreReferences.add(rex.makeAbstractCast(text, outerReferences.get(i), false));
        moreValues.add(rex.makeAbstractCast(text, values.get(i), false));
      }
    }
    return new CorrelationContext(outer, moreReferences, moreValues);
  }

  boolean isOuterReference(RexNode part) {
    return outerReferences.contains(part);
  }

  public boolean readsOuter(List<RexNode> expressions) {
    return !RexTrees.find(expressions, this::isOuterReference).isEmpty();
  }

  public List<RexNode> outerReferences() {
    return outerReferences;
  }

  /** A shuttle that replaces each outer reference with its value in the outer plan. */
  public RexShuttle inOuterPlan() {
    return replacingReferences(values);
  }

  /**
   * A shuttle that replaces each outer reference with the corresponding element of {@code fields}.
   */
  RexShuttle replacingReferences(List<RexNode> fields) {
    return RexTrees.replacing(
        part -> isOuterReference(part) ? fields.get(outerReferences.indexOf(part)) : null);
  }

  /** Returns the same rows without the single-row guarantee, which only a projection preserves. */
  public DecorrelatedPlan dropSingleRowGuarantee(DecorrelatedPlan rows) {
    return rows.singleRow() && !rows.conditions().isEmpty()
        ? joinWithDomain(rows)
        : new DecorrelatedPlan(rows.plan(), rows.fields(), rows.conditions(), false);
  }

  /**
   * Joins the rows to the domain: the distinct outer values, which become the first fields of the
   * plan. This works for any correlation, but reads the outer plan once more.
   */
  DecorrelatedPlan joinWithDomain(DecorrelatedPlan rows) {
    RelBuilder builder = PlanFactories.newBuilder(outer.getCluster());
    RelNode domain = builder.push(RelNodes.project(outer, values)).distinct().build();
    DecorrelatedPlan joined =
        new DecorrelatedPlan(domain, List.of(), List.of(), false)
            .join(
                rows,
                rows.singleRow() ? JoinRelType.LEFT : JoinRelType.INNER,
                List.of(),
                replacingReferences(RelNodes.fields(domain)));
    return new DecorrelatedPlan(
        joined.plan(), joined.fields(), equalOuterValues(RelNodes.fields(domain)), false);
  }

  /** The conditions that the leading {@code fields} equal the outer row's values. */
  List<RexNode> equalOuterValues(List<RexNode> fields) {
    return Streams.zip(
            fields.stream(),
            outerReferences.stream(),
            (field, reference) ->
                rex.makeCall(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, field, reference))
        .toList();
  }

  /**
   * Returns the same rows from a plan of just the fields followed by correlation keys, of which
   * each outer row selects one value. An operator applied separately per key then serves all outer
   * rows.
   */
  DecorrelatedPlan withCorrelationKeys(DecorrelatedPlan input) {
    DecorrelatedPlan rows = dropSingleRowGuarantee(input);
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
      return withCorrelationKeys(joinWithDomain(rows));
    }
    RelNode plan = RelNodes.project(rows.plan(), columns);
    return new DecorrelatedPlan(
        plan, RelNodes.fields(plan).subList(0, rows.fields().size()), conditions, false);
  }

  /**
   * Returns the inner and outer sides of a correlated equality, or an empty list for any other
   * predicate.
   */
  private List<RexNode> innerThenOuter(RexNode condition) {
    if (withoutIsTrue(condition) instanceof RexCall predicate
        && predicate.isA(EnumSet.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))) {
      for (List<RexNode> sides :
          List.of(predicate.getOperands(), Lists.reverse(predicate.getOperands()))) {
        if (!readsOuter(sides.subList(0, 1))
            && RelOptUtil.InputFinder.bits(sides.get(1)).isEmpty()) {
          return sides;
        }
      }
    }
    return List.of();
  }

  private static RexNode withoutIsTrue(RexNode predicate) {
    return predicate.isA(SqlKind.IS_TRUE) ? ((RexCall) predicate).getOperands().get(0) : predicate;
  }

  /** Aggregates the rows. The result's fields are the group keys and then the functions. */
  public DecorrelatedPlan aggregate(
      DecorrelatedPlan input,
      ImmutableBitSet groups,
      Function<RelBuilder, List<RelBuilder.AggCall>> functions) {
    DecorrelatedPlan rows = withCorrelationKeys(input);
    ImmutableBitSet keys = ImmutableBitSet.range(rows.fields().size(), RelNodes.width(rows.plan()));
    RelBuilder builder = PlanFactories.newBuilder(outer.getCluster()).push(rows.plan());
    List<RelBuilder.AggCall> calls = functions.apply(builder);
    // The count preserves the single row of a result that has neither keys nor functions.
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
        builder.build(),
        fields,
        RelNodes.substitute(rows.conditions(), moved, rex),
        groups.isEmpty());
  }

  /** Replaces a null count, left where a join found no row, with 0. */
  public static RexNode orZero(RexNode count, RexBuilder rex) {
    return rex.makeCall(
        count.getType(),
        SqlStdOperatorTable.COALESCE,
        List.of(count, rex.makeZeroLiteral(count.getType())));
  }
}
