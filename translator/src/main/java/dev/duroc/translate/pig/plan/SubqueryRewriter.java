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
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** One subquery, and the ways to put a question to it that a Pig user would choose. */
final class SubqueryRewriter {
  private static final String NO_ROW =
      "If the subquery has no rows, GROUP ALL gives no row either, and its count reads as NULL.";

  /** The aggregates of the subquery's one column, which are all NULL if it has no rows. */
  private record Summary(RexNode rows, RexNode values, RexNode least, RexNode most) {}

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
  private final Set<String> reasons = new LinkedHashSet<>();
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
      throw RexTranslator.refusal("ARRAY of a subquery").toException();
    }
  }

  /** What the reader should know about the conditions that have been handed out. */
  Set<String> reasons() {
    return reasons;
  }

  /** The subquery's value. If it is {@code conditional}, SQL may not ask for it in every row. */
  RexNode value(boolean conditional) {
    if (subquery.form() == Subquery.Form.SCALAR) {
      scalar = scalar != null ? scalar : isCorrelated() ? beside(conditional) : asValue();
      return scalar;
    } else if (compared.isEmpty() || (isEquality() && !meetsNull())) {
      return confirmed();
    }
    RelDataType truth = builder.getTypeFactory().createTypeWithNullability(type, true);
    return builder
        .getRexBuilder()
        .makeCall(
            truth,
            SqlStdOperatorTable.CASE,
            List.of(
                confirmed(),
                builder.literal(true),
                refuted(),
                builder.literal(false),
                builder.getRexBuilder().makeNullLiteral(truth)));
  }

  /**
   * Keeps the host's rows for which the answer is this, once they also pass the test given back.
   */
  RexNode keep(boolean answer) {
    if (!isCorrelated() && (compared.isEmpty() || !isEquality())) {
      return answer ? confirmed() : refuted();
    }
    boolean countsNulls = !answer && meetsNull() && !isCorrelated() && compared.size() == 1;
    lookUp(answer ? JoinRelType.SEMI : JoinRelType.ANTI, !answer && !countsNulls);
    return countsNulls ? emptyOr(builder.literal(true)) : builder.literal(true);
  }

  /** True just where EXISTS, IN or ANY is. */
  RexNode confirmed() {
    if (compared.isEmpty() && !isCorrelated()) {
      reasons.add(NO_ROW);
      return builder.isNotNull(summary.get().rows());
    }
    return looksUp()
        ? mark.get()
        : builder.or(
            Lists.transform(
                extremes(),
                extreme -> builder.call(subquery.comparison(), compared.get(0), extreme)));
  }

  /** True just where EXISTS, IN or ANY is false. */
  RexNode refuted() {
    if (compared.isEmpty() || (looksUp() && !meetsNull())) {
      return builder.not(confirmed());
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
   * That the subquery has no rows, or else that a test holds and no NULL leaves the answer open.
   */
  private RexNode emptyOr(RexNode test) {
    Summary all = summary.get();
    List<RexNode> tests = new ArrayList<>(List.of(test));
    String what = isEquality() ? "NOT IN" : "ALL";
    if (test.isAlwaysTrue()
        && !outerQuery.properties().neverNull(outerQuery.plan(), compared.get(0))) {
      reasons.add("For a NULL, NOT IN is unknown as long as the subquery has rows.");
      tests.add(builder.isNotNull(compared.get(0)));
    }
    if (!outerQuery.properties().neverNull(inner, 0)) {
      reasons.add(
          "A NULL in the subquery keeps "
              + what
              + " from being true, so every row must have a value.");
      tests.add(builder.equals(all.values(), all.rows()));
    }
    reasons.add("If the subquery has no rows, " + what + " is true. Its count then reads as NULL.");
    return builder.or(builder.isNull(all.rows()), builder.and(tests));
  }

  /** The values that decide whether the comparison holds with any. */
  private List<RexNode> extremes() {
    Summary all = summary.get();
    return switch (subquery.comparison().getKind()) {
      case LESS_THAN, LESS_THAN_OR_EQUAL -> List.of(all.most());
      case GREATER_THAN, GREATER_THAN_OR_EQUAL -> List.of(all.least());
      default -> List.of(all.least(), all.most());
    };
  }

  /** Looks for a row that matches, or with {@code orMight} for one that a NULL leaves open too. */
  private List<RexNode> lookUp(JoinRelType how, boolean orMight) {
    DecorrelatedPlan found = explained(outer.plain(rows.get()));
    List<RexNode> tests = new ArrayList<>();
    NodeComment comment = NodeComment.NONE;
    for (int i = 0; i < compared.size(); i++) {
      RexNode test =
          builder.call(
              subquery.comparison(),
              new RexInputRef(i, compared.get(i).getType()),
              new RexInputRef(compared.size() + i, found.fields().get(i).getType()));
      if (orMight && meetsNull(i)) {
        comment =
            NodeComment.saying(
                "A comparison with NULL is unknown, which counts against the row as a match does.");
        test = builder.call(SqlStdOperatorTable.IS_NOT_FALSE, test);
      }
      tests.add(test);
    }
    return outerQuery.join(found, how, compared, tests, outer, comment);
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
                ? "The answer also depends on whether the subquery has rows, or NULLs, so count them."
                : "To compare with ANY or ALL values, it is enough to compare with the least or the greatest.";
    outerQuery
        .comments()
        .add(
            aggregates instanceof Project ? aggregates.getInput(0) : aggregates,
            NodeComment.saying(purpose));
    List<RexNode> fields = read(new ScalarRelation(aggregates, true));
    return compared.isEmpty()
        ? new Summary(fields.get(0), fields.get(0), fields.get(0), fields.get(0))
        : new Summary(fields.get(0), fields.get(1), fields.get(2), fields.get(3));
  }

  /** A scalar that reads nothing of the outer row. */
  private RexNode asValue() {
    RelNode below = inner;
    List<RexNode> value = RelNodes.fields(inner);
    for (;
        below instanceof Project project && !project.containsOver();
        below = project.getInput()) {
      value = RelNodes.over(value, project.getProjects(), builder.getRexBuilder());
    }
    if (!(below instanceof Aggregate aggregate) || aggregate.getGroupCount() > 0) {
      return read(new ScalarRelation(inner, false)).get(0);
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
      reasons.add(NO_ROW);
      return CorrelationContext.orZero(
          read(new ScalarRelation(inner, true)).get(0), builder.getRexBuilder());
    }
    return read(new ScalarRelation(inner, PlanProperties.isNullIf(value.get(0), nulls))).get(0);
  }

  private List<RexNode> read(ScalarRelation row) {
    return outerQuery.join(
        new DecorrelatedPlan(row, RelNodes.fields(row), List.of(), true),
        JoinRelType.LEFT,
        List.of(),
        List.of(),
        outer,
        NodeComment.NONE);
  }

  /**
   * A scalar that depends on the outer row. Several rows are an error in SQL, if it asks for them.
   */
  private RexNode beside(boolean conditional) {
    DecorrelatedPlan answers = rows.get();
    if (conditional && !answers.alwaysOne()) {
      answers =
          explained(
              outer.aggregate(
                  answers, ImmutableBitSet.of(), input -> List.of(input.max(input.field(0)))));
    }
    return outerQuery
        .join(
            answers,
            JoinRelType.LEFT,
            List.of(),
            List.of(),
            outer,
            NodeComment.saying("Set the subquery's answer beside each row that asks for it."))
        .get(0);
  }

  private DecorrelatedPlan decorrelate() {
    return explained(new Decorrelator(outer).rowsOf(inner));
  }

  /** Gives captions to the nodes that were made to serve all outer rows at once. */
  private DecorrelatedPlan explained(DecorrelatedPlan rewritten) {
    Traverser<RelNode> walk = Traverser.forGraph(RelNode::getInputs);
    Set<RelNode> written =
        ImmutableSet.copyOf(walk.depthFirstPreOrder(List.of(inner, outerQuery.outerPlan())));
    NodeComments comments = outerQuery.comments();
    NodeComment grouping =
        written.stream()
            .filter(Aggregate.class::isInstance)
            .findFirst()
            .map(comments::of)
            .orElse(NodeComment.NONE);
    for (RelNode node : walk.depthFirstPreOrder(rewritten.plan())) {
      if (written.contains(node) || !comments.of(node).equals(NodeComment.NONE)) {
        continue;
      }
      if (node instanceof Aggregate aggregate && aggregate.getAggCallList().isEmpty()) {
        comments.add(
            node,
            NodeComment.saying("List the values of the outer row that the subquery asks about.")
                .named("asked_about"));
      } else if (node instanceof Aggregate) {
        comments.add(
            node,
            NodeComment.saying(
                    "Work the subquery out once for each value that it reads of the outer row.")
                .resultingIn(grouping.results()));
      }
    }
    return rewritten;
  }

  private boolean isCorrelated() {
    return !outer.reads().isEmpty();
  }

  private boolean isEquality() {
    return subquery.comparison().getKind() == SqlKind.EQUALS;
  }

  private boolean looksUp() {
    return isCorrelated() || isEquality();
  }

  private boolean meetsNull() {
    return IntStream.range(0, compared.size()).anyMatch(this::meetsNull);
  }

  private boolean meetsNull(int column) {
    return !outerQuery.properties().neverNull(outerQuery.plan(), compared.get(column))
        || !outerQuery.properties().neverNull(inner, column);
  }
}
