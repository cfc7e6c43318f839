package dev.duroc.compare;

import com.google.common.collect.Iterators;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.engine.Rows;
import dev.duroc.engine.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Both sides, planned once, to be run on whatever their inputs hold. */
final class Duel implements AutoCloseable {
  /** How many rows beyond those that are wanted are read of an answer, to show them. */
  private static final int SURPLUS = 100;

  /** What each side gave. An answer that fails has no rows. */
  record Difference(Wanted wanted, List<Row> answer, @Nullable Diagnostic failure) {}

  private final Ordering ordering;
  private final Side expectedSide;
  private final RelDataType answerType;
  private final Run expected;
  private final Run answer;

  /** Planned only once there is a difference to doubt. */
  private @Nullable Run otherOrders;

  private @Nullable DurocException expectedFailure;
  private int judged;

  Duel(Side expected, Side answer) {
    this.ordering = Ordering.of(expected.plan());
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
      Wanted wanted = wanted(expected, 0);
      judged++;
      Difference outcome = answer(wanted);
      boolean agrees = outcome.failure() == null && wanted.allows(outcome.answer());
      return agrees || dependsOnTies(wanted) ? Optional.empty() : Optional.of(outcome);
    } catch (DurocException e) {
      expectedFailure = unlessCancelled(e);
      return Optional.empty();
    }
  }

  private Wanted wanted(Run run, int plan) {
    try (Rows rows = run.rowsAfresh(plan)) {
      return ordering.read(rows);
    }
  }

  private Difference answer(Wanted wanted) {
    try (Rows rows = answer.rowsAfresh(0)) {
      List<Row> given = new ArrayList<>();
      Iterators.limit(rows, wanted.count() + SURPLUS)
          .forEachRemaining(row -> given.add(Cells.rowOf(row, answerType)));
      return new Difference(wanted, given, null);
    } catch (DurocException e) {
      return new Difference(wanted, List.of(), unlessCancelled(e).diagnostic());
    }
  }

  private boolean dependsOnTies(Wanted wanted) {
    if (otherOrders == null) {
      otherOrders =
          expectedSide.start(
              List.of(
                  ordering.withTiesBroken(RelFieldCollation.Direction.ASCENDING),
                  ordering.withTiesBroken(RelFieldCollation.Direction.DESCENDING)));
    }
    return !wanted.allows(wanted(otherOrders, 0).rows())
        || !wanted.allows(wanted(otherOrders, 1).rows());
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
