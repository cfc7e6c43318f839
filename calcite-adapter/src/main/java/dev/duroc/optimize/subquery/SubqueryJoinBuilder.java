package dev.duroc.optimize.subquery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Joins subqueries to a plan, one after another. No join duplicates a row, and the plan's own
 * fields stay first.
 */
final class SubqueryJoinBuilder {
  private final UnaryOperator<RelNode> normalizer;
  private final RexBuilder rex;
  private final RelBuilder builder;

  /** The source of the outer values: the plan before any join, which has all the rows. */
  private final RelNode outerPlan;

  private final Map<RexNode, RexNode> results = new HashMap<>();
  private RelNode plan;

  SubqueryJoinBuilder(RelNode plan, UnaryOperator<RelNode> normalizer) {
    this.normalizer = normalizer;
    this.rex = plan.getCluster().getRexBuilder();
    this.builder = PlanFactories.newBuilder(plan.getCluster());
    this.outerPlan = plan;
    this.plan = plan;
  }

  RelNode plan() {
    return plan;
  }

  /**
   * Joins in the subqueries of some expressions, and rewrites the expressions to read the results
   * from the plan.
   */
  List<RexNode> replaceIn(List<RexNode> expressions) {
    return RexTrees.replacing(part -> Subquery.of(part) == null ? null : resultOf((RexCall) part))
        .apply(expressions);
  }

  /**
   * Filters the plan by a predicate, with a semi or anti join if the predicate is only an existence
   * test.
   */
  void filter(RexNode predicate) {
    boolean negated = predicate.isA(SqlKind.NOT);
    RexNode operand = negated ? ((RexCall) predicate).getOperands().get(0) : predicate;
    Subquery subquery = Subquery.of(operand);
    boolean isExistenceTest =
        subquery != null
            && (subquery.form() == Subquery.Form.EXISTS
                || (subquery.form() == Subquery.Form.SOME
                    && subquery.comparison().getKind() == SqlKind.EQUALS));
    if (isExistenceTest && !(negated && operand.getType().isNullable())) {
      new Call((RexCall) operand).existenceJoin(negated ? JoinRelType.ANTI : JoinRelType.SEMI);
    } else {
      List<RexNode> predicates = replaceIn(List.of(predicate));
      plan = RelNodes.filter(plan, predicates);
    }
  }

  private RexNode resultOf(RexCall call) {
    RexNode result = results.get(call);
    if (result == null) {
      result = new Call(call).result();
      results.put(call, result);
    }
    return result;
  }

  /** Removes a LIMIT that cannot change whether a plan has a row. */
  private static RelNode withoutLimit(RelNode plan) {
    return plan instanceof Sort sort
            && sort.offset == null
            && sort.fetch != null
            && SqlCasts.constant(sort.fetch) instanceof Number count
            && count.longValue() > 0
        ? sort.getInput()
        : plan;
  }

  /** One subquery call, ready to be joined. */
  private final class Call {
    private final RelDataType type;
    private final Subquery subquery;
    private final Span span;
    private final List<RexNode> compared;
    private final RelNode inner;
    private final CorrelationContext outer;

    Call(RexCall call) {
      this.type = call.getType();
      this.span = SourcePosition.of(call);
      this.subquery = requireNonNull(Subquery.of(call));
      this.compared = replaceIn(subquery.compared(call));
      this.inner = normalizer.apply(subquery.plan());
      this.outer = CorrelationContext.of(call, inner, outerPlan).withSpellings();
    }

    private DecorrelatedPlan rows(RelNode node) {
      return new Decorrelator(outer).decorrelate(node);
    }

    RexNode result() {
      return switch (subquery.form()) {
        case EXISTS -> existenceJoin(JoinRelType.LEFT_MARK).get(0);
        case SCALAR -> scalar();
        case ARRAY -> array();
        case SOME -> some();
      };
    }

    /**
     * Joins {@code rows} to the plan, and returns the added fields. The predicates read {@code
     * left} followed by the fields of {@code rows}.
     */
    private List<RexNode> join(
        DecorrelatedPlan rows, JoinRelType joinType, List<RexNode> left, List<RexNode> predicates) {
      DecorrelatedPlan joined =
          new DecorrelatedPlan(plan, left, List.of(), false)
              .join(rows, joinType, predicates, outer.inOuterPlan());
      plan = joined.plan();
      return Util.skip(joined.fields(), left.size());
    }

    private List<RexNode> joinSingleRow(DecorrelatedPlan oneRow) {
      return join(oneRow, JoinRelType.LEFT, List.of(), List.of());
    }

    private List<RexNode> joinAggregates(
        DecorrelatedPlan rows, Function<RelBuilder, List<RelBuilder.AggCall>> functions) {
      return joinSingleRow(outer.aggregate(rows, ImmutableBitSet.of(), functions));
    }

    /** Joins to test whether a row exists, which for IN must equal the compared values. */
    List<RexNode> existenceJoin(JoinRelType joinType) {
      boolean oneRowSuffices = compared.isEmpty() && outer.outerReferences().isEmpty();
      DecorrelatedPlan rows =
          outer.dropSingleRowGuarantee(
              rows(
                  oneRowSuffices
                      ? builder.push(inner).limit(0, 1).build()
                      : compared.isEmpty() ? withoutLimit(inner) : inner));
      return join(rows, joinType, compared, equalities(rows));
    }

    private List<RexNode> equalities(DecorrelatedPlan rows) {
      return IntStream.range(0, compared.size())
          .mapToObj(
              i ->
                  builder.equals(
                      new RexInputRef(i, compared.get(i).getType()),
                      new RexInputRef(compared.size() + i, rows.fields().get(i).getType())))
          .toList();
    }

    private RexNode scalar() {
      DecorrelatedPlan rows = rows(inner);
      if (rows.singleRow()) {
        return joinSingleRow(rows).get(0);
      }
      // The value is evaluated only for the outer rows that need it, since it may fail for others.
      List<Integer> read = RelOptUtil.InputFinder.bits(rows.fields().get(0)).asList();
      List<RexNode> columns = RelNodes.fields(rows.plan());
      DecorrelatedPlan only =
          outer.aggregate(
              rows.withFields(Lists.transform(read, columns::get)),
              ImmutableBitSet.of(),
              input ->
                  RelNodes.concat(
                      List.of(input.count()),
                      Lists.transform(
                          input.fields().subList(0, read.size()),
                          field -> input.aggregateCall(SqlStdOperatorTable.ANY_VALUE, field))));
      List<RexNode> moved =
          IntStream.range(0, columns.size())
              .mapToObj(i -> only.fields().get(1 + read.indexOf(i)))
              .toList();
      RexNode count = CorrelationContext.orZero(only.fields().get(0), rex);
      RexNode value =
          RelNodes.nullUnless(
              builder.equals(count, builder.literal(1)),
              RelNodes.substitute(rows.fields(), moved, rex).get(0),
              rex);
      return joinSingleRow(
              only.withFields(
                  List.of(
                      SingleRowCheck.ONLY_VALUE.at(span).call(rex, type, List.of(value, count)))))
          .get(0);
    }

    private RexNode array() {
      RelNode below =
          inner instanceof Project project && project.getInput() instanceof Sort
              ? project.getInput()
              : inner;
      RelCollation order = below instanceof Sort sort ? sort.getCollation() : RelCollations.EMPTY;
      DecorrelatedPlan rows = rows(below);
      List<RexNode> values =
          below.equals(inner) ? rows.fields() : rows.inlineFields(((Project) inner).getProjects());
      RelDataType elementType = requireNonNull(type.getComponentType());
      RexNode element =
          values.size() == 1
              ? values.get(0)
              : rex.makeCall(elementType, SqlStdOperatorTable.ROW, values);
      RexNode array =
          joinAggregates(
                  rows.withFields(RelNodes.concat(rows.fields(), List.of(element))),
                  input ->
                      List.of(
                          input
                              .aggregateCall(
                                  ListAggregate.ARRAY_AGG.operator(),
                                  input.field(rows.fields().size()))
                              .sort(input.fields(order))))
              .get(0);
      return rex.makeCall(
          type,
          SqlStdOperatorTable.COALESCE,
          List.of(
              array, rex.makeCall(type, SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR, List.of())));
    }

    /**
     * Evaluates IN or SOME: true if a row matches; otherwise null if a null on either side might
     * have matched; otherwise false.
     */
    private RexNode some() {
      boolean equality = subquery.comparison().getKind() == SqlKind.EQUALS;
      RexNode found = equality ? existenceJoin(JoinRelType.LEFT_MARK).get(0) : compareWithMinMax();
      if (!type.isNullable()) {
        return found;
      }
      RexNode unknown = compared.size() == 1 ? anyNull() : anyPartialMatch();
      return rex.makeCall(
          type,
          SqlStdOperatorTable.CASE,
          List.of(
              found,
              builder.literal(true),
              unknown,
              rex.makeNullLiteral(type),
              builder.literal(false)));
    }

    private RexNode compareWithMinMax() {
      List<RexNode> extremes =
          joinAggregates(
              rows(inner), input -> List.of(input.min(input.field(0)), input.max(input.field(0))));
      return builder.call(
          SqlStdOperatorTable.IS_TRUE,
          builder.or(
              Lists.transform(
                  extremes,
                  extreme -> builder.call(subquery.comparison(), compared.get(0), extreme))));
    }

    private RexNode anyNull() {
      List<RexNode> counts =
          joinAggregates(rows(inner), input -> List.of(input.count(), input.count(input.field(0))));
      return builder.and(
          builder.greaterThan(counts.get(0), builder.literal(0)),
          builder.or(
              builder.isNull(compared.get(0)), builder.greaterThan(counts.get(0), counts.get(1))));
    }

    /**
     * Whether a row might match once nulls are treated as unknown. Only pairs with a null on one
     * side are compared one by one, and those are few.
     */
    private RexNode anyPartialMatch() {
      DecorrelatedPlan rows = outer.withCorrelationKeys(rows(inner));
      List<RexNode> mayMatch =
          Lists.transform(
              equalities(rows),
              predicate -> builder.call(SqlStdOperatorTable.IS_NOT_FALSE, predicate));
      RexNode rowHasNull = builder.or(Lists.transform(rows.fields(), builder::isNull));
      DecorrelatedPlan withNulls =
          new DecorrelatedPlan(
              RelNodes.filter(rows.plan(), List.of(rowHasNull)),
              rows.fields(),
              rows.conditions(),
              false);
      RexNode nullInRow = join(withNulls, JoinRelType.LEFT_MARK, compared, mayMatch).get(0);

      // Used as a join key, this predicate stops outer rows without nulls from being compared at
      // all.
      RelNode flagged =
          RelNodes.project(
              rows.plan(),
              RelNodes.concat(RelNodes.fields(rows.plan()), List.of(builder.literal(true))));
      RexNode flag = RelNodes.lastField(flagged);
      RexNode outerHasNull =
          builder.or(
              IntStream.range(0, compared.size())
                  .mapToObj(i -> builder.isNull(new RexInputRef(i, compared.get(i).getType())))
                  .toList());
      RexNode onlyIfNull =
          builder.equals(outerHasNull, new RexInputRef(2 * compared.size(), flag.getType()));
      DecorrelatedPlan all =
          new DecorrelatedPlan(
              flagged, RelNodes.concat(rows.fields(), List.of(flag)), rows.conditions(), false);
      return builder.or(
          nullInRow,
          join(all, JoinRelType.LEFT_MARK, compared, RelNodes.concat(mayMatch, List.of(onlyIfNull)))
              .get(0));
    }
  }
}
