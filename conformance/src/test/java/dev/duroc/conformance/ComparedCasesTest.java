package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds {@code duroc compare} to the SQL cases: no alarm at a query's own translation, and a small
 * counterexample for a spoiled one. {@code -Dcompare.every=1} takes all the cases, and {@code
 * -Dkeep=DIR} keeps the spoiled scripts that were not caught.
 */
@Tag("slow")
class ComparedCasesTest {
  private static final int EVERY = Integer.getInteger("compare.every", 20);

  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> aTranslationIsNoDifferent() throws IOException {
    return queries().stream()
        .map(
            query ->
                dynamicTest(
                    new SqlCase(query).name(),
                    () -> {
                      Outcome outcome = compare(query, translation(query));
                      assertThat(outcome.out() + outcome.errors())
                          .startsWith("No difference on ")
                          .contains("databases");
                    }));
  }

  /** Some spoiled scripts are still right, so that not all can be caught. */
  @Test
  void mistakesAreCaughtWithFewRows() throws IOException {
    List<Integer> sizes = new ArrayList<>();
    int missed = 0;
    for (Path query : queries()) {
      List<String> mutants = Mutants.of(translation(query));
      Collections.shuffle(mutants, new Random(1));
      for (String mutant : mutants.subList(0, Math.min(3, mutants.size()))) {
        Outcome outcome = compare(query, mutant);
        if (outcome.status() == 1) {
          Matcher rows =
              Pattern.compile("on (?:these (\\d+)|(this one)|empty)").matcher(outcome.out());
          sizes.add(
              !rows.find()
                  ? Integer.MAX_VALUE
                  : rows.group(1) != null
                      ? Integer.parseInt(rows.group(1))
                      : rows.group(2) != null ? 1 : 0);
        } else if (outcome.status() == 0) {
          Path kept = Path.of(System.getProperty("keep", scratch.toString()));
          Files.writeString(kept.resolve(query.getFileName() + "." + ++missed + ".pig"), mutant);
          Files.writeString(kept.resolve(query.getFileName() + ".pig"), translation(query));
        }
      }
    }
    Collections.sort(sizes);
    System.out.printf(
        "caught %d, missed %d, median %d rows%n",
        sizes.size(), missed, sizes.get(sizes.size() / 2));
    assertThat(sizes.size()).isGreaterThan(2 * missed);
    assertThat(sizes.get(sizes.size() / 2)).isLessThanOrEqualTo(3);
  }

  private static List<Path> queries() throws IOException {
    List<Path> all =
        ConformanceTest.files("sql", 3, ".sql").stream()
            .filter(query -> query.getFileName().toString().matches("\\d-.*"))
            .filter(query -> !query.endsWith(TranslatedCasesTest.SEPARATOR_FROM_A_COLUMN))
            .toList();
    return IntStream.range(0, all.size())
        .filter(i -> i % EVERY == EVERY / 2)
        .mapToObj(all::get)
        .toList();
  }

  private String translation(Path query) {
    return Outcome.of(
            scratch,
            "translate",
            "--no-comments",
            "--data",
            new SqlCase(query).database().toString(),
            query.toString())
        .out();
  }

  private Outcome compare(Path query, String script) throws IOException {
    Files.writeString(scratch.resolve("answer.pig"), script);
    return Outcome.of(
        scratch,
        "compare",
        "--data",
        new SqlCase(query).database().toString(),
        query.toString(),
        "answer.pig");
  }
}
