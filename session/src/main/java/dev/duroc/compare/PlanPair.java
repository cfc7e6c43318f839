package dev.duroc.compare;

import com.google.common.collect.Iterators;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.engine.QueryExecution;
import dev.duroc.engine.ResultIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * The expected plan and the answer, planned once and run repeatedly on the current contents of
 * their inputs.
 */
final class PlanPair implements AutoCloseable {
  /**
   * How many of the answer's rows are read beyond the expected count, so that they can be shown.
   */
  private static final int MAX_EXTRA_ROWS = 100;

  /** The result of each plan. An answer that fails has no rows. */
  record Difference(ExpectedRows expected, List<TestRow> answer, @Nullable Diagnostic failure) {}

  private final ResultOrdering ordering;
  private final ComparedPlan expectedSide;
  private final RelDataType answerType;
  private final QueryExecution expected;
  private final QueryExecution answer;

  /**
   * The expected plan with ties broken in each direction. Planned lazily, when a difference first
   * needs checking.
   */
  private @Nullable QueryExecution tieBreakVariants;

  private @Nullable DurocException expectedFailure;
  private int successfulRuns;

  PlanPair(ComparedPlan expected, ComparedPlan answer) {
    this.ordering = ResultOrdering.of(expected.plan());
    this.expectedSide = expected;
    this.answerType = answer.plan().getRowType();
    this.expected = expected.start(List.of(ordering.plan()));
    this.answer = answer.start(List.of(answer.plan()));
  }

  /** How many times the expected plan has run successfully. */
  int successfulRuns() {
    return successfulRuns;
  }

  /** The most recent error of the expected plan. */
  Optional<DurocException> expectedFailure() {
    return Optional.ofNullable(expectedFailure);
  }

  /**
   * Runs both plans and returns their difference, if any. Inputs on which the expected plan fails,
   * or on which its result depends on how ties are broken, never count as a difference.
   */
  Optional<Difference> run() {
    try {
      ExpectedRows expectedRows = readExpected(expected, 0);
      successfulRuns++;
      Difference outcome = answer(expectedRows);
      boolean agrees = outcome.failure() == null && expectedRows.allows(outcome.answer());
      return agrees || dependsOnTies(expectedRows) ? Optional.empty() : Optional.of(outcome);
    } catch (DurocException e) {
      expectedFailure = unlessCancelled(e);
      return Optional.empty();
    }
  }

  private ExpectedRows readExpected(QueryExecution execution, int plan) {
    try (ResultIterator rows = execution.reexecute(plan)) {
      return ordering.read(rows);
    }
  }

  private Difference answer(ExpectedRows expected) {
    try (ResultIterator rows = answer.reexecute(0)) {
      List<TestRow> given = new ArrayList<>();
      Iterators.limit(rows, expected.count() + MAX_EXTRA_ROWS)
          .forEachRemaining(row -> given.add(ValueNormalizer.rowOf(row, answerType)));
      return new Difference(expected, given, null);
    } catch (DurocException e) {
      return new Difference(expected, List.of(), unlessCancelled(e).diagnostic());
    }
  }

  private boolean dependsOnTies(ExpectedRows expected) {
    if (tieBreakVariants == null) {
      tieBreakVariants =
          expectedSide.start(
              List.of(
                  ordering.withTiesBroken(RelFieldCollation.Direction.ASCENDING),
                  ordering.withTiesBroken(RelFieldCollation.Direction.DESCENDING)));
    }
    return !expected.allows(readExpected(tieBreakVariants, 0).rows())
        || !expected.allows(readExpected(tieBreakVariants, 1).rows());
  }

  private static DurocException unlessCancelled(DurocException failure) {
    if (failure.diagnostic().code() == ErrorCode.CANCELLED) {
      throw failure;
    }
    return failure;
  }

  @Override
  public void close() {
    expected.close();
    answer.close();
    if (tieBreakVariants != null) {
      tieBreakVariants.close();
    }
  }
}
