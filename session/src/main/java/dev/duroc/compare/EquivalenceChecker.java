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

/**
 * Tests whether two plans are equivalent: runs both on the given data and then on generated tables,
 * and shrinks any counterexample.
 */
public final class EquivalenceChecker {
  private static final int MAX_DATABASES = 300;
  private static final int MAX_ROWS_SHOWN = 20;

  private final ComparedPlan expected;
  private final ComparedPlan answer;
  private final TableSubstitution substitution;

  private EquivalenceChecker(
      ComparedPlan expected, ComparedPlan answer, Map<FileScan, Table> tables) {
    this.expected = expected;
    this.answer = answer;
    this.substitution = new TableSubstitution(List.of(expected, answer), tables);
  }

  /**
   * Compares two plans, given a scan of every known table. The same seed produces the same result.
   */
  public static ComparisonResult of(
      ComparedPlan expected, ComparedPlan answer, Map<FileScan, Table> tables, long seed) {
    return new EquivalenceChecker(expected, answer, tables).find(seed);
  }

  private ComparisonResult find(long seed) {
    try (PlanPair given = new PlanPair(expected, answer)) {
      Optional<Difference> onGiven =
          given
              .run()
              .filter(
                  it -> substitution.testTables().stream().noneMatch(TestTable::hasEmptyString));
      Optional<String> obstacle = substitution.obstacle();
      if (obstacle.isPresent() || substitution.testTables().isEmpty()) {
        if (given.successfulRuns() == 0) {
          throw given.expectedFailure().orElseThrow();
        }
        String remark =
            obstacle.map(why -> "no test tables were generated, because " + why).orElse("");
        return onGiven
            .map(it -> toResult(1, "", List.of(), it))
            .orElse(new ComparisonResult(1, remark, List.of(), List.of(), null));
      }
      try (PlanPair plans = new PlanPair(onTestTables(expected), onTestTables(answer))) {
        Optional<ComparisonResult> found = search(plans, onGiven.isPresent(), seed);
        int databases = given.successfulRuns() + plans.successfulRuns();
        if (databases == 0) {
          throw given.expectedFailure().orElseThrow();
        }
        return found
            .or(() -> onGiven.map(it -> toResult(databases, "", List.of(), it)))
            .orElse(new ComparisonResult(databases, "", List.of(), List.of(), null));
      }
    }
  }

  private ComparedPlan onTestTables(ComparedPlan side) {
    return new ComparedPlan(substitution.rewrite(side.plan()), substitution, side.engine());
  }

  private Optional<ComparisonResult> search(PlanPair plans, boolean differsOnGiven, long seed) {
    DataConstraints constraints =
        new DataConstraints(substitution, List.of(expected.plan(), answer.plan()));
    DataGenerator generator = new DataGenerator(substitution.testTables(), constraints, seed);
    Predicate<TestDatabase> differs = database -> differenceOn(database, plans).isPresent();
    TestDatabase real = TestDatabase.of(substitution.testTables(), TestTable::realRows);
    // Real rows make a more informative counterexample, but generated rows often make a smaller
    // one.
    Optional<TestDatabase> fromReal =
        Optional.of(real)
            .filter(it -> differsOnGiven && differs.test(it))
            .map(it -> shrink(it, differs));
    for (int round = 0;
        round < (fromReal.isPresent() ? MAX_DATABASES / 10 : MAX_DATABASES);
        round++) {
      TestDatabase database = generator.next();
      if (differs.test(database)) {
        int databases = 1 + plans.successfulRuns();
        TestDatabase minimal = shrink(database, differs);
        return explain(
            fromReal.filter(it -> it.size() <= minimal.size()).orElse(minimal),
            plans,
            constraints,
            fromReal.isPresent() ? 1 : databases);
      }
    }
    return fromReal.flatMap(minimal -> explain(minimal, plans, constraints, 1));
  }

  /**
   * Describes the difference on a counterexample. Returns empty if it does not recur, as can happen
   * when a plan uses random numbers.
   */
  private Optional<ComparisonResult> explain(
      TestDatabase minimal, PlanPair plans, DataConstraints constraints, int databases) {
    return differenceOn(minimal, plans)
        .map(
            difference -> {
              MistakeClassifier classifier =
                  new MistakeClassifier(expected.plan(), answer.plan(), minimal, difference);
              String cause =
                  classifier
                      .likelyCause(
                          database -> differenceOn(database, plans).isPresent(), constraints)
                      .orElse("");
              return toResult(
                  databases,
                  cause,
                  Lists.transform(substitution.testTables(), table -> grid(table, minimal)),
                  difference);
            });
  }

  private Optional<Difference> differenceOn(TestDatabase database, PlanPair plans) {
    substitution.use(database);
    return plans.run();
  }

  /**
   * Minimises a counterexample by removing ever shorter runs of rows, until every remaining row is
   * needed.
   */
  private static TestDatabase shrink(TestDatabase start, Predicate<TestDatabase> differs) {
    TestDatabase minimal = start;
    for (int run = minimal.size(); run > 0; ) {
      int before = minimal.size();
      for (int from = 0; from < minimal.size(); ) {
        TestDatabase fewer = minimal.without(from, from + run).enforceKeys();
        if (differs.test(fewer)) {
          minimal = fewer;
        } else {
          from += run;
        }
      }
      run = run == 1 && minimal.size() < before ? 1 : Math.min(run, minimal.size() + 1) / 2;
    }
    return minimal;
  }

  private ComparisonResult toResult(
      int databases, String cause, List<Grid> tables, Difference difference) {
    List<Grid> results =
        List.of(
            grid("expected", expected.plan(), difference.expected().rows(), difference.answer()),
            grid("answer", answer.plan(), difference.answer(), difference.expected().rows()));
    return new ComparisonResult(
        databases, cause, List.copyOf(tables), results, difference.failure());
  }

  private static Grid grid(TestTable table, TestDatabase database) {
    return new Grid(
        table.table().name(),
        Lists.transform(table.table().columns(), Table.Column::name),
        Lists.transform(database.of(table), TestRow::cells));
  }

  /**
   * Builds the display of a result. A long result shows only the first rows that are missing from
   * {@code other}, if there are any.
   */
  private static Grid grid(String name, RelNode plan, List<TestRow> rows, List<TestRow> other) {
    Set<TestRow> shared =
        rows.size() > MAX_ROWS_SHOWN
            ? Set.copyOf(Lists.transform(other, ValueNormalizer::canonical))
            : Set.of();
    List<TestRow> missing =
        rows.stream().filter(row -> !shared.contains(ValueNormalizer.canonical(row))).toList();
    List<TestRow> shown =
        (missing.isEmpty() ? rows : missing).stream().limit(MAX_ROWS_SHOWN).toList();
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
