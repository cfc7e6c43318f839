package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The Pig Latin for each query of levels 1 and 2 gives PostgreSQL's rows when Duroc runs it. */
class TranslatedCasesTest {
  @TestFactory
  Stream<DynamicTest> runOnDuroc(@TempDir Path scratch) throws IOException {
    List<SqlCase> cases =
        ConformanceTest.files("sql", 3, ".sql").stream()
            .filter(query -> query.getFileName().toString().matches("[12]-.*"))
            .map(SqlCase::new)
            .toList();
    assertThat(cases).isNotEmpty();
    return cases.stream().map(c -> dynamicTest(c.name(), () -> check(c, scratch)));
  }

  private static void check(SqlCase c, Path scratch) throws IOException {
    Path directory = Files.createTempDirectory(scratch, "case");
    String data = c.database().toString();
    String out = directory.resolve("out").toString();
    Outcome script =
        Outcome.of(directory, "translate", "--data", data, "--store", out, c.query().toString());
    assertThat(script.errors()).isEmpty();
    Files.writeString(directory.resolve("script.pig"), script.out() + "cat " + out + "\n");
    Outcome rows = Outcome.of(directory, "--data", data, "script.pig");

    // Pig has no dates, so they are datetimes, which it writes in ISO's way.
    String plain =
        rows.out().replace("T00:00:00.000Z", "").replaceAll("(\\d)T([\\d:]{8})\\.000Z", "$1 $2");
    assertThat(c.problem(new Outcome(rows.status(), plain, rows.errors()))).as(c.name()).isEmpty();
  }
}
