package dev.duroc.compare;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subplans;
import dev.duroc.compare.Clues.Place;
import dev.duroc.compare.Duel.Difference;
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
record Causes(RelNode expected, RelNode answer, Tables tables, Difference difference) {
  /** The cause, or nothing if none of the usual ones fits. */
  Optional<String> likeliest(Predicate<Tables> differs, Clues clues) {
    if (difference.failure() != null) {
      return Optional.of("the answer fails: " + difference.failure().summary());
    }
    return shape()
        .or(this::emptiness)
        .or(() -> nulls(differs))
        .or(this::partners)
        .or(this::repeats)
        .or(() -> boundary(clues))
        .or(this::fractions);
  }

  private List<Row> wanted() {
    return difference.wanted().rows();
  }

  private List<Row> given() {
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
    } else if (Cells.within(given(), wanted())) {
      boolean hasNull = wanted().stream().anyMatch(row -> row.cells().contains(null));
      return Optional.of(
          "the rows are right, but not their order"
              + (hasNull ? "; Pig sorts null below every value, and SQL above" : ""));
    }
    return when(
        Cells.within(
            Lists.transform(given(), Causes::unordered),
            Lists.transform(wanted(), Causes::unordered)),
        "the columns are in another order");
  }

  private static Row unordered(Row row) {
    List<@Nullable String> cells = new ArrayList<>(Cells.exact(row).cells());
    cells.sort(Comparator.nullsFirst(Comparator.naturalOrder()));
    return new Row(cells);
  }

  private Optional<String> emptiness() {
    Predicate<RelNode> ofAllRows =
        node -> node instanceof Aggregate all && all.getGroupCount() == 0;
    return when(
        tables.size() == 0
            && wanted().size() != given().size()
            && count(expected, ofAllRows) + count(answer, ofAllRows) > 0,
        "an aggregate of no rows gives one row in SQL, but GROUP ALL of no rows gives none");
  }

  /** Tries each NULL with a value in its place. */
  private Optional<String> nulls(Predicate<Tables> differs) {
    for (Sheet sheet : tables.rows().keySet()) {
      for (int column = 0; column < sheet.width(); column++) {
        Optional<Tables> filled = filled(sheet, column);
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
                      + sheet.table().name()
                      + "."
                      + sheet.column(column).name()
                      + "` differently");
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Tables> filled(Sheet sheet, int column) {
    if (tables.of(sheet).stream().allMatch(row -> row.get(column) != null)) {
      return Optional.empty();
    }
    return Candidates.ordinary(new Place(sheet, column)).stream()
        .findFirst()
        .map(
            value ->
                tables.map(
                    (each, rows) ->
                        Lists.transform(
                            rows,
                            row ->
                                each == sheet && row.get(column) == null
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
            && Set.copyOf(Lists.transform(wanted(), Cells::exact))
                .equals(Set.copyOf(Lists.transform(given(), Cells::exact))),
        wanted().size() < given().size()
            ? "the answer repeats a row: it lacks a DISTINCT, or a join finds several partners"
            : "the answer drops a repeated row that should stay");
  }

  private Optional<String> boundary(Clues clues) {
    Set<SqlKind> inclusive = Set.of(SqlKind.LESS_THAN_OR_EQUAL, SqlKind.GREATER_THAN_OR_EQUAL);
    Predicate<RelNode> includes =
        node -> !RexTrees.find(node, part -> part.isA(inclusive)).isEmpty();
    if (count(expected, includes) == count(answer, includes)) {
      return Optional.empty();
    }
    for (Sheet sheet : tables.rows().keySet()) {
      for (Row row : tables.of(sheet)) {
        for (int column = 0; column < sheet.width(); column++) {
          String cell = row.get(column);
          if (clues.constantsOf(new Place(sheet, column)).stream()
              .anyMatch(it -> Cells.same(it, cell))) {
            return Optional.of(
                "`"
                    + sheet.column(column).name()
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
            && Cells.within(given(), Lists.transform(wanted(), Causes::truncated)),
        "a fraction is lost: a whole number divided by a whole number is whole");
  }

  private static Row truncated(Row row) {
    List<@Nullable String> cells = new ArrayList<>(row.cells());
    cells.replaceAll(
        cell -> Cells.isNumber(cell) ? new BigDecimal(cell).toBigInteger().toString() : cell);
    return new Row(cells);
  }

  private static long count(RelNode plan, Predicate<RelNode> test) {
    return Subplans.nodes(plan).stream().filter(test).count();
  }

  private static Optional<String> when(boolean fits, String cause) {
    return fits ? Optional.of(cause) : Optional.empty();
  }
}
