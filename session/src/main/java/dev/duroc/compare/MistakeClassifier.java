package dev.duroc.compare;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.algebra.RexTrees;
import dev.duroc.compare.DataConstraints.Place;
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

/** Names the likely mistake, from the two plans and the smallest tables that tell them apart. */
record MistakeClassifier(
    RelNode expected, RelNode answer, TestDatabase database, Difference difference) {
  /** The cause, or nothing if none of the usual ones fits. */
  Optional<String> likeliest(Predicate<TestDatabase> differs, DataConstraints constraints) {
    if (difference.failure() != null) {
      return Optional.of("the answer fails: " + difference.failure().summary());
    }
    return shape()
        .or(this::emptiness)
        .or(() -> nulls(differs))
        .or(this::partners)
        .or(this::repeats)
        .or(() -> boundary(constraints))
        .or(this::fractions);
  }

  private List<TestRow> wanted() {
    return difference.wanted().rows();
  }

  private List<TestRow> given() {
    return difference.answer();
  }

  private Optional<String> shape() {
    if (wanted().isEmpty() || given().isEmpty()) {
      return Optional.empty();
    }
    int columns = wanted().get(0).cells().size();
    int fields = given().get(0).cells().size();
    if (columns != fields) {
      return Optional.of(
          "the answer has " + fields + (fields == 1 ? " column" : " columns") + ", not " + columns);
    } else if (wanted().size() != given().size()) {
      return Optional.empty();
    } else if (ValueNormalizer.within(given(), wanted())) {
      boolean hasNull = wanted().stream().anyMatch(row -> row.cells().contains(null));
      return Optional.of(
          "the rows are right, but not their order"
              + (hasNull ? "; Pig sorts null below every value, and SQL above" : ""));
    }
    return when(
        ValueNormalizer.within(
            Lists.transform(given(), MistakeClassifier::unordered),
            Lists.transform(wanted(), MistakeClassifier::unordered)),
        "the columns are in another order");
  }

  private static TestRow unordered(TestRow row) {
    List<@Nullable String> cells = new ArrayList<>(ValueNormalizer.exact(row).cells());
    cells.sort(Comparator.nullsFirst(Comparator.naturalOrder()));
    return new TestRow(cells);
  }

  private Optional<String> emptiness() {
    Predicate<RelNode> ofAllRows =
        node -> node instanceof Aggregate all && all.getGroupCount() == 0;
    return when(
        database.size() == 0
            && wanted().size() != given().size()
            && count(expected, ofAllRows) + count(answer, ofAllRows) > 0,
        "an aggregate of no rows gives one row in SQL, but GROUP ALL of no rows gives none");
  }

  /** Tries each NULL with a value in its place. */
  private Optional<String> nulls(Predicate<TestDatabase> differs) {
    for (TestTable table : database.rows().keySet()) {
      for (int column = 0; column < table.width(); column++) {
        Optional<TestDatabase> filled = filled(table, column);
        if (filled.isPresent() && !differs.test(filled.get())) {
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
                      && wanted().size() == given().size()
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

  private Optional<TestDatabase> filled(TestTable table, int column) {
    if (database.of(table).stream().allMatch(row -> row.get(column) != null)) {
      return Optional.empty();
    }
    return CandidateValues.ordinary(new Place(table, column)).stream()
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

  private Optional<String> partners() {
    Predicate<RelNode> outer =
        node -> node instanceof Join join && join.getJoinType().isOuterJoin();
    return when(
            wanted().size() > given().size() && count(expected, outer) > count(answer, outer),
            "a row with no partner is lost: the join should be an outer one")
        .or(
            () ->
                when(
                    wanted().size() < given().size()
                        && count(expected, outer) == 0
                        && count(answer, outer) > 0
                        && given().stream().anyMatch(row -> row.cells().contains(null)),
                    "a row with no partner is kept: the join should be an inner one"));
  }

  private Optional<String> repeats() {
    return when(
        wanted().size() != given().size()
            && Set.copyOf(Lists.transform(wanted(), ValueNormalizer::exact))
                .equals(Set.copyOf(Lists.transform(given(), ValueNormalizer::exact))),
        wanted().size() < given().size()
            ? "the answer repeats a row: it lacks a DISTINCT, or a join finds several partners"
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
          if (constraints.constantsOf(new Place(table, column)).stream()
              .anyMatch(it -> ValueNormalizer.same(it, cell))) {
            return Optional.of(
                "`"
                    + table.column(column).name()
                    + "` is exactly "
                    + cell
                    + ": one side's comparison takes that in, and the other's leaves it out");
          }
        }
      }
    }
    return Optional.empty();
  }

  private Optional<String> fractions() {
    return when(
        !wanted().isEmpty()
            && wanted().size() == given().size()
            && ValueNormalizer.within(
                given(), Lists.transform(wanted(), MistakeClassifier::truncated)),
        "a fraction is lost: a whole number divided by a whole number is whole");
  }

  private static TestRow truncated(TestRow row) {
    List<@Nullable String> cells = new ArrayList<>(row.cells());
    cells.replaceAll(
        cell ->
            ValueNormalizer.isNumber(cell) ? new BigDecimal(cell).toBigInteger().toString() : cell);
    return new TestRow(cells);
  }

  private static long count(RelNode plan, Predicate<RelNode> test) {
    return PlanWalker.nodes(plan).stream().filter(test).count();
  }

  private static Optional<String> when(boolean fits, String cause) {
    return fits ? Optional.of(cause) : Optional.empty();
  }
}
