package dev.duroc.compare;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.algebra.RexTrees;
import dev.duroc.compare.DataConstraints.TableColumn;
import dev.duroc.compare.PlanPair.Difference;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Identifies the likely mistake in an answer, from the two plans and the minimal counterexample.
 */
record MistakeClassifier(
    RelNode expected, RelNode answer, TestDatabase database, Difference difference) {
  /** The likely cause, or empty if none of the common mistakes fits. */
  Optional<String> likelyCause(Predicate<TestDatabase> differs, DataConstraints constraints) {
    if (difference.failure() != null) {
      return Optional.of("the answer fails: " + difference.failure().summary());
    }
    return shapeMismatch()
        .or(this::emptyInputAggregate)
        .or(() -> nullHandling(differs))
        .or(this::wrongJoinType)
        .or(this::duplicates)
        .or(() -> boundary(constraints))
        .or(this::integerDivision);
  }

  private List<TestRow> expectedRows() {
    return difference.expected().rows();
  }

  private List<TestRow> answerRows() {
    return difference.answer();
  }

  private Optional<String> shapeMismatch() {
    if (expectedRows().isEmpty() || answerRows().isEmpty()) {
      return Optional.empty();
    }
    int columns = expectedRows().get(0).cells().size();
    int fields = answerRows().get(0).cells().size();
    if (columns != fields) {
      return Optional.of(
          "the answer has " + fields + (fields == 1 ? " column" : " columns") + ", not " + columns);
    } else if (expectedRows().size() != answerRows().size()) {
      return Optional.empty();
    } else if (ValueNormalizer.isSubsetOf(answerRows(), expectedRows())) {
      boolean hasNull = expectedRows().stream().anyMatch(row -> row.cells().contains(null));
      return Optional.of(
          "the rows are right, but not their order"
              + (hasNull ? "; Pig sorts null below every value, and SQL above" : ""));
    }
    return when(
        ValueNormalizer.isSubsetOf(
            Lists.transform(answerRows(), MistakeClassifier::unordered),
            Lists.transform(expectedRows(), MistakeClassifier::unordered)),
        "the columns are in another order");
  }

  private static TestRow unordered(TestRow row) {
    List<@Nullable String> cells = new ArrayList<>(ValueNormalizer.canonical(row).cells());
    cells.sort(Comparator.nullsFirst(Comparator.naturalOrder()));
    return new TestRow(cells);
  }

  private Optional<String> emptyInputAggregate() {
    Predicate<RelNode> isGlobalAggregate =
        node -> node instanceof Aggregate all && all.getGroupCount() == 0;
    return when(
        database.size() == 0
            && expectedRows().size() != answerRows().size()
            && count(expected, isGlobalAggregate) + count(answer, isGlobalAggregate) > 0,
        "an aggregate of no rows gives one row in SQL, but GROUP ALL of no rows gives none");
  }

  /**
   * Detects a difference in NULL handling by replacing each column's NULLs with a value and running
   * again.
   */
  private Optional<String> nullHandling(Predicate<TestDatabase> differs) {
    for (TestTable table : database.rows().keySet()) {
      for (int column = 0; column < table.width(); column++) {
        Optional<TestDatabase> replaced = withNullsReplaced(table, column);
        if (replaced.isPresent() && !differs.test(replaced.get())) {
          Predicate<RelNode> skipsNulls =
              node ->
                  node instanceof Aggregate aggregate
                      && aggregate.getAggCallList().stream()
                          .anyMatch(
                              call ->
                                  call.getAggregation().getKind() == SqlKind.COUNT
                                      && !call.getArgList().isEmpty());
          return Optional.of(
              count(answer, skipsNulls) > count(expected, skipsNulls)
                      && expectedRows().size() == answerRows().size()
                  ? "COUNT skips rows whose first field is null; COUNT_STAR and COUNT(*) count them all"
                  : "the two treat a NULL in `"
                      + table.table().name()
                      + "."
                      + table.column(column).name()
                      + "` differently");
        }
      }
    }
    return Optional.empty();
  }

  private Optional<TestDatabase> withNullsReplaced(TestTable table, int column) {
    if (database.of(table).stream().allMatch(row -> row.get(column) != null)) {
      return Optional.empty();
    }
    return CandidateValues.ordinary(new TableColumn(table, column)).stream()
        .findFirst()
        .map(
            value ->
                database.map(
                    (each, rows) ->
                        Lists.transform(
                            rows,
                            row ->
                                each == table && row.get(column) == null
                                    ? row.with(column, value)
                                    : row)));
  }

  private Optional<String> wrongJoinType() {
    Predicate<RelNode> outer =
        node -> node instanceof Join join && join.getJoinType().isOuterJoin();
    return when(
            expectedRows().size() > answerRows().size()
                && count(expected, outer) > count(answer, outer),
            "a row with no match is lost: the join should be an outer one")
        .or(
            () ->
                when(
                    expectedRows().size() < answerRows().size()
                        && count(expected, outer) == 0
                        && count(answer, outer) > 0
                        && answerRows().stream().anyMatch(row -> row.cells().contains(null)),
                    "a row with no match is kept: the join should be an inner one"));
  }

  private Optional<String> duplicates() {
    return when(
        expectedRows().size() != answerRows().size()
            && Set.copyOf(Lists.transform(expectedRows(), ValueNormalizer::canonical))
                .equals(Set.copyOf(Lists.transform(answerRows(), ValueNormalizer::canonical))),
        expectedRows().size() < answerRows().size()
            ? "the answer repeats a row: it lacks a DISTINCT, or a join finds several matches"
            : "the answer drops a repeated row that should stay");
  }

  private Optional<String> boundary(DataConstraints constraints) {
    Set<SqlKind> inclusive = Set.of(SqlKind.LESS_THAN_OR_EQUAL, SqlKind.GREATER_THAN_OR_EQUAL);
    Predicate<RelNode> includes =
        node -> !RexTrees.find(node, part -> part.isA(inclusive)).isEmpty();
    if (count(expected, includes) == count(answer, includes)) {
      return Optional.empty();
    }
    for (TestTable table : database.rows().keySet()) {
      for (TestRow row : database.of(table)) {
        for (int column = 0; column < table.width(); column++) {
          String cell = row.get(column);
          if (constraints.constantsOf(new TableColumn(table, column)).stream()
              .anyMatch(it -> ValueNormalizer.same(it, cell))) {
            return Optional.of(
                "`"
                    + table.column(column).name()
                    + "` is exactly "
                    + cell
                    + ": one side's comparison includes that value, and the other's excludes it");
          }
        }
      }
    }
    return Optional.empty();
  }

  private Optional<String> integerDivision() {
    return when(
        !expectedRows().isEmpty()
            && expectedRows().size() == answerRows().size()
            && ValueNormalizer.isSubsetOf(
                answerRows(), Lists.transform(expectedRows(), MistakeClassifier::truncated)),
        "a fraction is lost: an integer divided by an integer is an integer");
  }

  private static TestRow truncated(TestRow row) {
    List<@Nullable String> cells = new ArrayList<>(row.cells());
    cells.replaceAll(
        cell ->
            ValueNormalizer.isNumber(cell) ? new BigDecimal(cell).toBigInteger().toString() : cell);
    return new TestRow(cells);
  }

  private static long count(RelNode plan, Predicate<RelNode> predicate) {
    return PlanWalker.nodes(plan).stream().filter(predicate).count();
  }

  private static Optional<String> when(boolean fits, String cause) {
    return fits ? Optional.of(cause) : Optional.empty();
  }
}
