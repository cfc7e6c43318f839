package dev.duroc.translate.pig.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.Subquery;
import dev.duroc.optimize.subquery.CorrelationContext;
import dev.duroc.optimize.subquery.DecorrelatedPlan;
import dev.duroc.optimize.subquery.Decorrelator;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.NullAnalysis;
import dev.duroc.translate.pig.expression.RexTranslator;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Rewrites one subquery as the joins, aggregates or scalar reads that a Pig user would write. */
final class SubqueryRewriter {
  private static final String NO_ROW =
      "If the subquery has no rows, GROUP ALL gives no row either, and its count reads as NULL.";

  /** The aggregates of the subquery's only column, which are all NULL if it has no rows. */
  private record Summary(RexNode rows, RexNode values, RexNode min, RexNode max) {}

  private final OuterQuery outerQuery;
  private final Subquery subquery;
  private final RelDataType type;
  private final List<RexNode> compared;
  private final RelNode inner;
  private final CorrelationContext outer;
  private final RelBuilder builder;
  private final Supplier<DecorrelatedPlan> rows = Suppliers.memoize(this::decorrelate);
  private final Supplier<Summary> summary = Suppliers.memoize(this::summarize);
  private final Supplier<RexNode> mark =
      Suppliers.memoize(() -> lookUp(JoinRelType.LEFT_MARK, false).get(0));
  private final Set<String> explanations = new LinkedHashSet<>();
  private @Nullable RexNode scalar;

  SubqueryRewriter(RexCall call, List<RexNode> compared, RelNode inner, OuterQuery outerQuery) {
    this.outerQuery = outerQuery;
    this.subquery = requireNonNull(Subquery.of(call));
    this.type = call.getType();
    this.compared = compared;
    this.inner = inner;
    this.outer = CorrelationContext.of(call, inner, outerQuery.outerPlan());
    this.builder = PlanFactories.newBuilder(inner.getCluster());
    if (subquery.form() == Subquery.Form.ARRAY) {
      throw RexTranslator.unsupported("ARRAY of a subquery").toException();
    }
  }

  /** Explanations, for the script's reader, of the conditions returned so far. */
  Set<String> explanations() {
    return explanations;
  }

  /**
   * The subquery's value. If {@code conditional}, SQL may not evaluate the subquery for every row.
   */
  RexNode value(boolean conditional) {
    if (subquery.form() == Subquery.Form.SCALAR) {
      scalar =
          scalar != null
              ? scalar
              : isCorrelated() ? correlatedScalar(conditional) : uncorrelatedScalar();
      return scalar;
    } else if (compared.isEmpty() || (isEquality() && !mayCompareNull())) {
      return isTrue();
    }
    RelDataType booleanType = builder.getTypeFactory().createTypeWithNullability(type, true);
    return builder
        .getRexBuilder()
        .makeCall(
            booleanType,
            SqlStdOperatorTable.CASE,
            List.of(
                isTrue(),
                builder.literal(true),
                isFalse(),
                builder.literal(false),
                builder.getRexBuilder().makeNullLiteral(booleanType)));
  }

  /**
   * Keeps the outer query's rows for which the subquery's result is {@code answer}. Returns a
   * residual predicate that they must also satisfy.
   */
  RexNode filter(boolean answer) {
    if (!isCorrelated() && (compared.isEmpty() || !isEquality())) {
      return answer ? isTrue() : isFalse();
    }
    boolean countsNulls = !answer && mayCompareNull() && !isCorrelated() && compared.size() == 1;
    lookUp(answer ? JoinRelType.SEMI : JoinRelType.ANTI, !answer && !countsNulls);
    return countsNulls ? emptyOr(builder.literal(true)) : builder.literal(true);
  }

  /** A condition that is true exactly when the EXISTS, IN or ANY is true. */
  RexNode isTrue() {
    if (compared.isEmpty() && !isCorrelated()) {
      explanations.add(NO_ROW);
      return builder.isNotNull(summary.get().rows());
    }
    return needsJoin()
        ? mark.get()
        : builder.or(
            Lists.transform(
                extremes(),
                extreme -> builder.call(subquery.comparison(), compared.get(0), extreme)));
  }

  /** A condition that is true exactly when the EXISTS, IN or ANY is false. */
  RexNode isFalse() {
    if (compared.isEmpty() || (needsJoin() && !mayCompareNull())) {
      return builder.not(isTrue());
    } else if (isCorrelated() || compared.size() > 1) {
      return builder.not(lookUp(JoinRelType.LEFT_MARK, true).get(0));
    } else if (isEquality()) {
      return builder.and(builder.not(mark.get()), emptyOr(builder.literal(true)));
    }
    SqlOperator opposite =
        RelOptUtil.op(subquery.comparison().getKind().negateNullSafe(), SqlStdOperatorTable.EQUALS);
    return emptyOr(
        builder.and(
            Lists.transform(
                extremes(), extreme -> builder.call(opposite, compared.get(0), extreme))));
  }

  /**
   * A condition that the subquery is empty, or else that the predicate holds and no NULL makes the
   * result unknown.
   */
  private RexNode emptyOr(RexNode predicate) {
    List<RexNode> predicates = new ArrayList<>(List.of(predicate));
    String what = isEquality() ? "NOT IN" : "ALL";
    if (predicate.isAlwaysTrue()
        && outerQuery.properties().needsNullGuard(outerQuery.plan(), compared.get(0))) {
      explanations.add("For a NULL, NOT IN is unknown as long as the subquery has rows.");
      predicates.add(builder.isNotNull(compared.get(0)));
    }
    if (outerQuery.properties().needsNullGuard(inner, 0)) {
      explanations.add(
          "With a NULL among the subquery's values, "
              + what
              + " is never true, so the two counts must agree.");
      predicates.add(builder.equals(summary.get().values(), summary.get().rows()));
    }
    if (!mayBeEmpty()) {
      return builder.and(predicates);
    }
    explanations.add(
        "If the subquery has no rows, " + what + " is true. Its count then reads as NULL.");
    return builder.or(builder.isNull(summary.get().rows()), builder.and(predicates));
  }

  private boolean mayBeEmpty() {
    return outerQuery.properties().guards().needs(Guard.EMPTY_SUBQUERY);
  }

  /** The subquery's minimum, maximum or both: the values that decide an ANY comparison. */
  private List<RexNode> extremes() {
    Summary all = summary.get();
    return switch (subquery.comparison().getKind()) {
      case LESS_THAN, LESS_THAN_OR_EQUAL -> List.of(all.max());
      case GREATER_THAN, GREATER_THAN_OR_EQUAL -> List.of(all.min());
      default -> List.of(all.min(), all.max());
    };
  }

  /**
   * Joins to the subquery to find a matching row. With {@code orUnknown}, a comparison that is
   * unknown because of a NULL also matches.
   */
  private List<RexNode> lookUp(JoinRelType joinType, boolean orUnknown) {
    DecorrelatedPlan found = withComments(outer.dropSingleRowGuarantee(rows.get()));
    List<RexNode> predicates = new ArrayList<>();
    NodeComment comment = NodeComment.NONE;
    for (int i = 0; i < compared.size(); i++) {
      RexNode predicate =
          builder.call(
              subquery.comparison(),
              new RexInputRef(i, compared.get(i).getType()),
              new RexInputRef(compared.size() + i, found.fields().get(i).getType()));
      if (orUnknown && mayCompareNull(i)) {
        comment =
            NodeComment.of(
                "A comparison with NULL is unknown, which counts against the row as a match does.");
        predicate = builder.call(SqlStdOperatorTable.IS_NOT_FALSE, predicate);
      }
      predicates.add(predicate);
    }
    return outerQuery.join(found, joinType, compared, predicates, outer, comment);
  }

  private Summary summarize() {
    builder.push(inner);
    List<RelBuilder.AggCall> calls = new ArrayList<>(List.of(builder.countStar("row_count")));
    if (!compared.isEmpty()) {
      calls.addAll(
          List.of(
              builder.count(builder.field(0)),
              builder.min(builder.field(0)),
              builder.max(builder.field(0))));
    }
    RelNode aggregates = builder.aggregate(builder.groupKey(), calls).build();
    String purpose =
        compared.isEmpty()
            ? "EXISTS asks only whether there are rows, so count them."
            : isEquality()
                ? "The answer depends on whether the subquery has rows or NULLs, so count its rows and its values."
                : "To compare with ANY or ALL values, it is enough to compare with the least or the greatest.";
    outerQuery
        .comments()
        .add(
            aggregates instanceof Project ? aggregates.getInput(0) : aggregates,
            NodeComment.of(purpose));
    List<RexNode> fields = joinScalar(new ScalarRelation(aggregates, true));
    return compared.isEmpty()
        ? new Summary(fields.get(0), fields.get(0), fields.get(0), fields.get(0))
        : new Summary(fields.get(0), fields.get(1), fields.get(2), fields.get(3));
  }

  /** Rewrites an uncorrelated scalar subquery. */
  private RexNode uncorrelatedScalar() {
    RelNode below = inner;
    List<RexNode> value = RelNodes.fields(inner);
    for (;
        below instanceof Project project && !project.containsOver();
        below = project.getInput()) {
      value = RelNodes.substitute(value, project.getProjects(), builder.getRexBuilder());
    }
    if (!(below instanceof Aggregate aggregate) || aggregate.getGroupCount() > 0) {
      return joinScalar(new ScalarRelation(inner, false)).get(0);
    }
    List<AggregateCall> calls = aggregate.getAggCallList();
    ImmutableBitSet nulls =
        ImmutableBitSet.of(
            IntStream.range(0, calls.size())
                .filter(i -> calls.get(i).getType().isNullable())
                .toArray());
    if (PlanProperties.column(value.get(0))
        .filter(i -> calls.get(i).getAggregation().getKind() == SqlKind.COUNT)
        .isPresent()) {
      RexNode count = joinScalar(new ScalarRelation(inner, true)).get(0);
      if (!mayBeEmpty()) {
        return count;
      }
      explanations.add(NO_ROW);
      return CorrelationContext.orZero(count, builder.getRexBuilder());
    }
    return joinScalar(new ScalarRelation(inner, NullAnalysis.isNullIf(value.get(0), nulls))).get(0);
  }

  private List<RexNode> joinScalar(ScalarRelation row) {
    return outerQuery.join(
        new DecorrelatedPlan(row, RelNodes.fields(row), List.of(), true),
        JoinRelType.LEFT,
        List.of(),
        List.of(),
        outer,
        NodeComment.NONE);
  }

  /**
   * Rewrites a correlated scalar subquery. In SQL, several rows are an error, but only if the
   * subquery is evaluated.
   */
  private RexNode correlatedScalar(boolean conditional) {
    DecorrelatedPlan answers = rows.get();
    boolean counts =
        !answers.singleRow()
            && !hasAtMostOneRow(answers)
            && (conditional || outerQuery.properties().guards().needs(Guard.SEVERAL_ROWS));
    if (counts) {
      answers =
          withComments(
              outer.aggregate(
                  answers,
                  ImmutableBitSet.of(),
                  input ->
                      List.of(
                          input.max(inner.getRowType().getFieldNames().get(0), input.field(0)),
                          input.countStar("subquery_rows"))));
    }
    List<RexNode> joined =
        outerQuery.join(
            counts ? answers : withValueComputed(answers),
            JoinRelType.LEFT,
            List.of(),
            List.of(),
            outer,
            NodeComment.of("Join the subquery's result to each row that uses it."));
    if (counts) {
      outerQuery.requireSingleRow(joined.get(0), joined.get(1), conditional);
    }
    return joined.get(0);
  }

  /**
   * Computes the subquery's value before the join, which then makes it NULL where no row matches.
   */
  private DecorrelatedPlan withValueComputed(DecorrelatedPlan answers) {
    RexNode value = answers.fields().get(0);
    if (answers.singleRow() || value instanceof RexInputRef || outer.readsOuter(List.of(value))) {
      return answers;
    }
    List<RexNode> fields = RelNodes.concat(RelNodes.fields(answers.plan()), List.of(value));
    List<String> names =
        RelNodes.concat(
            answers.plan().getRowType().getFieldNames(),
            inner.getRowType().getFieldNames().subList(0, 1));
    RelNode computed =
        LogicalProject.create(
            answers.plan(), List.of(), fields, SqlValidatorUtil.uniquify(names, true), Set.of());
    outerQuery
        .comments()
        .add(computed, NodeComment.of("Compute the subquery's value for each of its rows."));
    return new DecorrelatedPlan(
        computed, List.of(RelNodes.lastField(computed)), answers.conditions(), false);
  }

  /** Whether the subquery has LIMIT 1, or is looked up by a unique key. */
  private boolean hasAtMostOneRow(DecorrelatedPlan answers) {
    RelNode top = inner;
    while (top instanceof Project) {
      top = top.getInput(0);
    }
    if (top instanceof Sort sort
        && sort.fetch != null
        && SqlCasts.constant(sort.fetch) instanceof Number limit
        && limit.longValue() <= 1) {
      return true;
    }
    List<RexNode> keys = new ArrayList<>();
    for (RexNode condition : answers.conditions()) {
      if (EquiJoinCondition.withoutIsTrue(condition) instanceof RexCall test
          && test.isA(SqlKind.EQUALS)
          && test.getOperands().stream()
              .anyMatch(side -> RelOptUtil.InputFinder.bits(side).isEmpty())) {
        keys.addAll(test.getOperands());
      }
    }
    return outerQuery.properties().isUnique(answers.plan(), PlanProperties.columnsAmong(keys));
  }

  private DecorrelatedPlan decorrelate() {
    return withComments(new Decorrelator(outer).decorrelate(inner));
  }

  /** Adds comments to the nodes that decorrelation created. */
  private DecorrelatedPlan withComments(DecorrelatedPlan rewritten) {
    Traverser<RelNode> walk = Traverser.forGraph(RelNode::getInputs);
    Set<RelNode> originalNodes =
        ImmutableSet.copyOf(walk.depthFirstPreOrder(List.of(inner, outerQuery.outerPlan())));
    NodeComments comments = outerQuery.comments();
    NodeComment grouping =
        originalNodes.stream()
            .filter(Aggregate.class::isInstance)
            .findFirst()
            .map(comments::of)
            .orElse(NodeComment.NONE);
    for (RelNode node : walk.depthFirstPreOrder(rewritten.plan())) {
      if (originalNodes.contains(node) || !comments.of(node).equals(NodeComment.NONE)) {
        continue;
      }
      if (node instanceof Aggregate aggregate && aggregate.getAggCallList().isEmpty()) {
        comments.add(
            node,
            NodeComment.of("List the distinct outer values that the subquery refers to.")
                .named("outer_values"));
      } else if (node instanceof Aggregate) {
        comments.add(
            node,
            NodeComment.of(
                    "The subquery is correlated, so answer it for all outer rows at once, by what links it to them.")
                .withResults(grouping.results()));
      }
    }
    return rewritten;
  }

  private boolean isCorrelated() {
    return !outer.outerReferences().isEmpty();
  }

  private boolean isEquality() {
    return subquery.comparison().getKind() == SqlKind.EQUALS;
  }

  private boolean needsJoin() {
    return isCorrelated() || isEquality();
  }

  private boolean mayCompareNull() {
    return IntStream.range(0, compared.size()).anyMatch(this::mayCompareNull);
  }

  private boolean mayCompareNull(int column) {
    return outerQuery.properties().needsNullGuard(outerQuery.plan(), compared.get(column))
        || outerQuery.properties().needsNullGuard(inner, column);
  }
}
