package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Lists;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the cases in {@code src/test/conformance}, whose README gives the rules. */
public class ConformanceTest {
  private static final Path CASES = Path.of("src/test/conformance").toAbsolutePath();

  @TestFactory
  Stream<DynamicTest> everyCaseGivesItsRecordedResult(@TempDir Path scratch) throws IOException {
    return tests(1, Case.Site.HERE, scratch);
  }

  /** A test of one case in {@code every} so many. */
  public static Stream<DynamicTest> tests(int every, Case.Site site, Path scratch)
      throws IOException {
    Pattern wanted = Pattern.compile(System.getProperty("cases", ""));
    List<Case> cases = cases().stream().filter(c -> wanted.matcher(c.name()).find()).toList();
    assertThat(cases).isNotEmpty();
    List<String> warned = warned();
    return Lists.partition(cases, every).stream()
        .map(some -> some.get(0))
        .map(c -> dynamicTest(c.name(), () -> check(c, warned.contains(c.name()), site, scratch)));
  }

  private static List<String> warned() throws IOException {
    return Files.readAllLines(CASES.resolve("warnings.txt"));
  }

  private static void check(Case c, boolean warns, Case.Site site, Path scratch)
      throws IOException {
    Path directory = Files.createTempDirectory(scratch, "case");
    Outcome outcome =
        assertTimeoutPreemptively(Duration.ofMinutes(2), () -> c.run(directory, site), c.name());
    Optional<String> problem = c.problem(outcome);
    if (outcome.errors().contains("internal error")) {
      problem = Optional.of(outcome.errors());
    } else if (problem.isEmpty() && outcome.errors().contains("warning: ") != warns) {
      problem = Optional.of(warns ? "gives no warning" : outcome.errors());
    }
    problem.ifPresent(text -> fail(c.name() + ": " + text.strip().replaceAll("\\s*\n\\s*", " ⏎ ")));
  }

  private static List<Case> cases() throws IOException {
    return Stream.<Case>concat(
            files("pig", 2, ".pig").stream().map(PigCase::new),
            files("sql", 3, ".sql").stream().map(SqlCase::new))
        .toList();
  }

  static List<Path> files(String language, int depth, String extension) throws IOException {
    Path root = CASES.resolve(language);
    try (Stream<Path> paths = Files.walk(root, depth)) {
      return paths
          .filter(path -> root.relativize(path).getNameCount() == depth)
          .filter(path -> path.toString().endsWith(extension))
          .sorted()
          .toList();
    }
  }
}
