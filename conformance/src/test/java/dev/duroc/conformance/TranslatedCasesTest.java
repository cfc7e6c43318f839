package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.duroc.cli.Outcome;
import dev.duroc.generator.RandomQuery;
import dev.duroc.tpch.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;

/**
 * The Pig Latin for a query gives the query's rows: for the conformance cases, for TPC-H, and for
 * random queries. Duroc runs all the scripts, and Apache Pig every so many.
 *
 * <p>{@code -Dqueries=N} and {@code -Dseed=N} choose the random queries, {@code -Dpig.every=1} runs
 * all on Pig (0 runs none), {@code -Dstyles=exact} chooses one style, and {@code -Dkeep=FOLDER}
 * keeps the scripts.
 */
@Tag("slow")
class TranslatedCasesTest {
  private static final int PIG_EVERY = Integer.getInteger("pig.every", 12);

  /** The one case of the five levels that Pig cannot say. */
  static final String SEPARATOR_FROM_A_COLUMN = "5-string-agg-forms.sql";

  /**
   * Queries with constant conditions, or with aggregates of several kinds, which few seeds make.
   */
  private static final int[] HARD_SEEDS = {591, 821, 884, 1370, 1934, 2623};

  @TempDir Path scratch;

  /** A query, and the check of its rows. */
  private record Exercise(String name, String sql, Path data, ThrowingConsumer<Outcome> check) {}

  @TestFactory
  Stream<DynamicTest> conformanceCases() throws IOException {
    List<Exercise> exercises = new ArrayList<>();
    for (Path query : ConformanceTest.files("sql", 3, ".sql")) {
      if (query.getFileName().toString().matches("\\d-.*")
          && !query.endsWith(SEPARATOR_FROM_A_COLUMN)) {
        SqlCase known = new SqlCase(query);
        exercises.add(
            new Exercise(
                known.name(),
                Files.readString(query),
                known.database(),
                rows -> assertThat(known.problem(rows)).isEmpty()));
      }
    }
    assertThat(exercises).isNotEmpty();
    return tests(exercises);
  }

  @TestFactory
  Stream<DynamicTest> tpch() throws IOException {
    Path data = Files.createDirectory(scratch.resolve("tables"));
    Tpch.writeTables(data);
    List<Exercise> exercises = new ArrayList<>();
    for (int number : IntStream.rangeClosed(1, 22).toArray()) {
      exercises.add(
          new Exercise(
              "tpch/" + number,
              Tpch.query(number),
              data,
              rows -> Tpch.assertAnswer(number, Outcome.lines(rows.out()))));
    }
    return tests(exercises);
  }

  @TestFactory
  Stream<DynamicTest> functionsAndArrays() throws IOException {
    Path data = Path.of("src/test/sql/translated").toAbsolutePath();
    List<String> lines = Files.readAllLines(data.resolve("functions.sql"));
    List<Exercise> exercises = new ArrayList<>();
    for (String sql : Util.skip(lines)) {
      exercises.add(
          new Exercise(
              "functions/" + (exercises.size() + 2),
              sql,
              data,
              rows -> assertSameRows(sql, /* ordered= */ false, data, rows)));
    }
    return tests(exercises);
  }

  @TestFactory
  Stream<DynamicTest> randomQueries() throws IOException {
    int first = Integer.getInteger("seed", 1);
    IntStream fresh = IntStream.range(first, first + Integer.getInteger("queries", 60));
    List<Exercise> exercises = new ArrayList<>();
    for (int seed : IntStream.concat(fresh, IntStream.of(HARD_SEEDS)).distinct().toArray()) {
      RandomQuery query = RandomQuery.of(seed);
      Path data = query.writeTables(Files.createDirectory(scratch.resolve("tables" + seed)));
      exercises.add(
          new Exercise(
              "random/" + seed,
              query.sql(),
              data,
              rows -> assertSameRows(query.sql(), query.ordered(), data, rows)));
    }
    return tests(exercises);
  }

  private static void assertSameRows(String sql, boolean ordered, Path data, Outcome rows) {
    Outcome expected = Outcome.of(data, "run", "--format", "tsv", "--no-header", "-e", sql);
    assertThat(expected.status()).as(expected.errors()).isZero();
    assertThat(
            Differences.between(
                Outcome.lines(expected.out()),
                Outcome.lines(rows.out()),
                ordered,
                SqlCase::sameRow))
        .as(sql)
        .isEmpty();
  }

  /** The tests on Pig come last, so that one process can run all their scripts. */
  private Stream<DynamicTest> tests(List<Exercise> exercises) {
    // Unlike flatMap, concat is lazy, so the tests on Pig are listed after the others have run.
    return Stream.of(System.getProperty("styles", "exact,textbook").split(",", -1))
        .map(style -> tests(exercises, style))
        .reduce(Stream.empty(), Stream::concat);
  }

  private Stream<DynamicTest> tests(List<Exercise> exercises, String style) {
    Path kept = Path.of(System.getProperty("keep", scratch.toString()), style);
    Map<Exercise, Translated> forPig = new LinkedHashMap<>();
    List<DynamicTest> tests = new ArrayList<>();
    for (Exercise exercise : exercises) {
      boolean onPig = PIG_EVERY > 0 && tests.size() % PIG_EVERY == PIG_EVERY - 1;
      tests.add(
          dynamicTest(
              style + " " + exercise.name(),
              () -> {
                Translated script =
                    Translated.of(
                        exercise.sql(), style, exercise.data(), kept.resolve(exercise.name()));
                assertThat(script.script().replaceAll("(?m)^--.*|'(\\\\.|[^'\\\\])*'", ""))
                    .doesNotContainPattern("(?<!\\.)\\$f?\\d|EXPR\\$|(?m)^[a-z]?\\d+ = ");
                exercise.check().accept(script.onDuroc());
                if (onPig) {
                  forPig.put(exercise, script);
                }
              }));
    }
    return Stream.concat(tests.stream(), Stream.of(forPig).flatMap(this::onPig));
  }

  private Stream<DynamicTest> onPig(Map<Exercise, Translated> scripts) {
    List<Path> folders = scripts.values().stream().map(Translated::folder).toList();
    return scripts.entrySet().stream()
        .map(
            entry ->
                dynamicTest(
                    entry.getKey().name() + " on Pig",
                    () -> {
                      ApachePig.run(folders, scratch);
                      entry.getKey().check().accept(entry.getValue().onPig());
                    }));
  }
}
