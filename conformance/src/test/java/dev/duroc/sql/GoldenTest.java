package dev.duroc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the cases in {@code src/test/sql}. With {@code -Drewrite} it writes Duroc's own output into
 * the files instead, except for the one whose output is PostgreSQL's.
 */
class GoldenTest {
  private static final Path DIRECTORY = Path.of("src/test/sql");

  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> queriesMeanWhatTheyDoInPostgresql() throws IOException {
    return check("meanings.txt");
  }

  @TestFactory
  Stream<DynamicTest> otherDialectsWork() throws IOException {
    return checkOrRewrite("dialects.txt");
  }

  @TestFactory
  Stream<DynamicTest> scriptsAreReadInTheirDialects() throws IOException {
    return checkOrRewrite("dialect-scripts.txt");
  }

  @TestFactory
  Stream<DynamicTest> mistakesAreExplained() throws IOException {
    return checkOrRewrite("errors.txt");
  }

  @TestFactory
  Stream<DynamicTest> plansAreExplainedAndIllustrated() throws IOException {
    return checkOrRewrite("explain.txt");
  }

  @TestFactory
  Stream<DynamicTest> filesAreTables() throws IOException {
    return checkOrRewrite("tables.txt");
  }

  @TestFactory
  Stream<DynamicTest> lakesAreTables() throws IOException {
    return checkOrRewrite("lakes.txt");
  }

  @TestFactory
  Stream<DynamicTest> statementsMakeAndChangeTables() throws IOException {
    return checkOrRewrite("statements.txt");
  }

  @TestFactory
  Stream<DynamicTest> copyReadsFiles() throws IOException {
    return checkOrRewrite("copy.txt");
  }

  @TestFactory
  Stream<DynamicTest> statementsLoseNoRows() throws IOException {
    return checkOrRewrite("safety.txt");
  }

  @TestFactory
  Stream<DynamicTest> bothLanguagesShareASession() throws IOException {
    return checkOrRewrite("both-languages.txt");
  }

  @TestFactory
  Stream<DynamicTest> queriesBecomePigLatin() throws IOException {
    return checkOrRewrite("translations.txt");
  }

  @TestFactory
  Stream<DynamicTest> textbookScriptsKeepOnlyTheGuardsThatTheirDataNeeds() throws IOException {
    return checkOrRewrite("textbook.txt");
  }

  @TestFactory
  Stream<DynamicTest> filesOfSqlBecomePigLatin() throws IOException {
    return checkOrRewrite("sql-files.txt");
  }

  @TestFactory
  Stream<DynamicTest> pigLatinBecomesSql() throws IOException {
    return checkOrRewrite("to-sql.txt");
  }

  private Stream<DynamicTest> checkOrRewrite(String name) throws IOException {
    if (Boolean.getBoolean("rewrite")) {
      String text = Files.readString(DIRECTORY.resolve(name));
      StringBuilder rewritten = new StringBuilder(text.substring(0, text.indexOf("=== ")));
      for (GoldenCase each : GoldenCase.in(text)) {
        rewritten.append(each.with(actual(each)));
      }
      Files.writeString(DIRECTORY.resolve(name), rewritten);
    }
    return check(name);
  }

  private Stream<DynamicTest> check(String name) throws IOException {
    List<GoldenCase> cases = GoldenCase.in(Files.readString(DIRECTORY.resolve(name)));
    assertThat(cases).isNotEmpty();
    return cases.stream()
        .map(
            each ->
                DynamicTest.dynamicTest(
                    each.title(),
                    () -> assertThat(actual(each)).as(each.title()).isEqualTo(each.expected())));
  }

  private String actual(GoldenCase each) throws IOException {
    return each.actual(Files.createTempDirectory(scratch, "case"));
  }
}
