package dev.duroc.compare;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Table;
import dev.duroc.compare.ComparisonResult.Grid;
import dev.duroc.compare.PlanPair.Difference;
import dev.duroc.explain.FieldNamer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Runs two sides on the given data and then on made-up tables, and shrinks any difference. */
public final class EquivalenceChecker {
  private static final int DATABASES = 300;
  private static final int ROWS_SHOWN = 20;

  private final ComparedPlan expected;
  private final ComparedPlan answer;
  private final TableSubstitution tableSubstitution;

  private EquivalenceChecker(
      ComparedPlan expected, ComparedPlan answer, Map<FileScan, Table> tables) {
    this.expected = expected;
    this.answer = answer;
    this.tableSubstitution = new TableSubstitution(List.of(expected, answer), tables);
  }

  /** Compares, given a scan of each table that there is. The same seed gives the same finding. */
  public static ComparisonResult of(
      ComparedPlan expected, ComparedPlan answer, Map<FileScan, Table> tables, long seed) {
    return new EquivalenceChecker(expected, answer, tables).find(seed);
  }

  private ComparisonResult find(long seed) {
    try (PlanPair given = new PlanPair(expected, answer)) {
      Optional<Difference> onGiven =
          given
              .run()
              .filter(it -> tableSubstitution.sheets().stream().noneMatch(TestTable::hasEmptyText));
      Optional<String> obstacle = tableSubstitution.obstacle();
      if (obstacle.isPresent() || tableSubstitution.sheets().isEmpty()) {
        if (given.judged() == 0) {
          throw given.expectedFailure().orElseThrow();
        }
        String remark = obstacle.map(why -> "no tables were made up, because " + why).orElse("");
        return onGiven
            .map(it -> finding(1, "", List.of(), it))
            .orElse(new ComparisonResult(1, remark, List.of(), List.of(), null));
      }
      try (PlanPair plans = new PlanPair(onStandIns(expected), onStandIns(answer))) {
        Optional<ComparisonResult> found = search(plans, onGiven.isPresent(), seed);
        int databases = given.judged() + plans.judged();
        if (databases == 0) {
          throw given.expectedFailure().orElseThrow();
        }
        return found
            .or(() -> onGiven.map(it -> finding(databases, "", List.of(), it)))
            .orElse(new ComparisonResult(databases, "", List.of(), List.of(), null));
      }
    }
  }

  private ComparedPlan onStandIns(ComparedPlan comparedPlan) {
    return new ComparedPlan(
        tableSubstitution.in(comparedPlan.plan()), tableSubstitution, comparedPlan.engine());
  }

  private Optional<ComparisonResult> search(PlanPair plans, boolean differsOnGiven, long seed) {
    DataConstraints constraints =
        new DataConstraints(tableSubstitution, List.of(expected.plan(), answer.plan()));
    DataGenerator dataGenerator = new DataGenerator(tableSubstitution.sheets(), constraints, seed);
    Predicate<TestDatabase> differs = database -> differenceOn(database, plans).isPresent();
    TestDatabase real = TestDatabase.of(tableSubstitution.sheets(), TestTable::real);
    // Real rows make the more telling example, but made-up ones often the smaller.
    Optional<TestDatabase> fromReal =
        Optional.of(real)
            .filter(it -> differsOnGiven && differs.test(it))
            .map(it -> shrink(it, differs));
    for (int round = 0; round < (fromReal.isPresent() ? DATABASES / 10 : DATABASES); round++) {
      TestDatabase database = dataGenerator.next();
      if (differs.test(database)) {
        int databases = 1 + plans.judged();
        TestDatabase least = shrink(database, differs);
        return explain(
            fromReal.filter(it -> it.size() <= least.size()).orElse(least),
            plans,
            constraints,
            fromReal.isPresent() ? 1 : databases);
      }
    }
    return fromReal.flatMap(least -> explain(least, plans, constraints, 1));
  }

  /** A side that draws random numbers may not differ twice on the same tables. */
  private Optional<ComparisonResult> explain(
      TestDatabase least, PlanPair plans, DataConstraints constraints, int databases) {
    return differenceOn(least, plans)
        .map(
            difference -> {
              MistakeClassifier mistakeClassifier =
                  new MistakeClassifier(expected.plan(), answer.plan(), least, difference);
              String cause =
                  mistakeClassifier
                      .likeliest(database -> differenceOn(database, plans).isPresent(), constraints)
                      .orElse("");
              return finding(
                  databases,
                  cause,
                  Lists.transform(tableSubstitution.sheets(), table -> grid(table, least)),
                  difference);
            });
  }

  private Optional<Difference> differenceOn(TestDatabase database, PlanPair plans) {
    tableSubstitution.use(database);
    return plans.run();
  }

  /** Takes away ever shorter runs of rows, until each row that is left is needed. */
  private static TestDatabase shrink(TestDatabase start, Predicate<TestDatabase> differs) {
    TestDatabase least = start;
    for (int run = least.size(); run > 0; ) {
      int before = least.size();
      for (int from = 0; from < least.size(); ) {
        TestDatabase fewer = least.without(from, from + run).lawful();
        if (differs.test(fewer)) {
          least = fewer;
        } else {
          from += run;
        }
      }
      run = run == 1 && least.size() < before ? 1 : Math.min(run, least.size() + 1) / 2;
    }
    return least;
  }

  private ComparisonResult finding(
      int databases, String cause, List<Grid> tables, Difference difference) {
    List<Grid> results =
        List.of(
            grid("expected", expected.plan(), difference.wanted().rows(), difference.answer()),
            grid("answer", answer.plan(), difference.answer(), difference.wanted().rows()));
    return new ComparisonResult(
        databases, cause, List.copyOf(tables), results, difference.failure());
  }

  private static Grid grid(TestTable table, TestDatabase database) {
    return new Grid(
        table.table().name(),
        Lists.transform(table.table().columns(), Table.Column::name),
        Lists.transform(database.of(table), TestRow::cells));
  }

  /** Of a long result, only the first rows that the {@code other} lacks, if it lacks any. */
  private static Grid grid(String name, RelNode plan, List<TestRow> rows, List<TestRow> other) {
    Set<TestRow> shared =
        rows.size() > ROWS_SHOWN
            ? Set.copyOf(Lists.transform(other, ValueNormalizer::exact))
            : Set.of();
    List<TestRow> own =
        rows.stream().filter(row -> !shared.contains(ValueNormalizer.exact(row))).toList();
    List<TestRow> shown = (own.isEmpty() ? rows : own).stream().limit(ROWS_SHOWN).toList();
    List<String> names = new FieldNamer(scan -> "").of(plan);
    int width = shown.stream().mapToInt(row -> row.cells().size()).max().orElse(names.size());
    return new Grid(
        shown.size() < rows.size() ? name + " (" + shown.size() + " of its rows)" : name,
        width == names.size() ? names : IntStream.range(0, width).mapToObj(i -> "$" + i).toList(),
        shown.stream()
            .map(row -> Arrays.asList(row.cells().toArray(new @Nullable String[width])))
            .toList());
  }
}
