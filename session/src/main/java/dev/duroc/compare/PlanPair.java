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

/** Both sides, planned once, to be run on whatever their inputs hold. */
final class PlanPair implements AutoCloseable {
  /** How many rows beyond those that are wanted are read of an answer, to show them. */
  private static final int SURPLUS = 100;

  /** What each side gave. An answer that fails has no rows. */
  record Difference(ExpectedRows wanted, List<TestRow> answer, @Nullable Diagnostic failure) {}

  private final ResultOrdering ordering;
  private final ComparedPlan expectedSide;
  private final RelDataType answerType;
  private final QueryExecution expected;
  private final QueryExecution answer;

  /** Planned only once there is a difference to doubt. */
  private @Nullable QueryExecution otherOrders;

  private @Nullable DurocException expectedFailure;
  private int judged;

  PlanPair(ComparedPlan expected, ComparedPlan answer) {
    this.ordering = ResultOrdering.of(expected.plan());
    this.expectedSide = expected;
    this.answerType = answer.plan().getRowType();
    this.expected = expected.start(List.of(ordering.plan()));
    this.answer = answer.start(List.of(answer.plan()));
  }

  /** How often the expected side has given rows to judge by. */
  int judged() {
    return judged;
  }

  /** Why it last gave none. */
  Optional<DurocException> expectedFailure() {
    return Optional.ofNullable(expectedFailure);
  }

  /**
   * Runs both sides. Inputs on which the expected one fails, or may give other rows, show nothing.
   */
  Optional<Difference> run() {
    try {
      ExpectedRows wanted = wanted(expected, 0);
      judged++;
      Difference outcome = answer(wanted);
      boolean agrees = outcome.failure() == null && wanted.allows(outcome.answer());
      return agrees || dependsOnTies(wanted) ? Optional.empty() : Optional.of(outcome);
    } catch (DurocException e) {
      expectedFailure = unlessCancelled(e);
      return Optional.empty();
    }
  }

  private ExpectedRows wanted(QueryExecution execution, int plan) {
    try (ResultIterator rows = execution.rowsAfresh(plan)) {
      return ordering.read(rows);
    }
  }

  private Difference answer(ExpectedRows expected) {
    try (ResultIterator rows = answer.rowsAfresh(0)) {
      List<TestRow> given = new ArrayList<>();
      Iterators.limit(rows, expected.count() + SURPLUS)
          .forEachRemaining(row -> given.add(ValueNormalizer.rowOf(row, answerType)));
      return new Difference(expected, given, null);
    } catch (DurocException e) {
      return new Difference(expected, List.of(), unlessCancelled(e).diagnostic());
    }
  }

  private boolean dependsOnTies(ExpectedRows expected) {
    if (otherOrders == null) {
      otherOrders =
          expectedSide.start(
              List.of(
                  ordering.withTiesBroken(RelFieldCollation.Direction.ASCENDING),
                  ordering.withTiesBroken(RelFieldCollation.Direction.DESCENDING)));
    }
    return !expected.allows(wanted(otherOrders, 0).rows())
        || !expected.allows(wanted(otherOrders, 1).rows());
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
    if (otherOrders != null) {
      otherOrders.close();
    }
  }
}
