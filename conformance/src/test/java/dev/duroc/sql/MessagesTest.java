package dev.duroc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the cases in {@code src/test/sql/messages.txt}, whose first lines give the rules. With
 * {@code -Drewrite} it writes Duroc's own output into the file first.
 */
class MessagesTest {
  private static final Path CASES = Path.of("src/test/sql/messages.txt");
  private static final String RELATIONS =
      """
      emp = LOAD 'emp.csv' USING PigStorage(',') AS (id:int, name:chararray, sal:int, dno:int);
      dept = LOAD 'dept.csv' USING PigStorage(',') AS (dno:int, name:chararray);
      g = GROUP emp BY dno;
      j = JOIN emp BY dno, dept BY dno;
      """;
  private static final Map<String, String> FILES =
      Map.of(
          "emp.csv", "1,Ann,5000,10\n2,Bo,3500,20\n3,Cy,,10\n",
          "dept.csv", "10,Sales\n20,Ops\n",
          "schema.sql",
              """
              CREATE TABLE emp (id INT, name VARCHAR, sal INT, dno INT);
              CREATE TABLE dept (dno INT, name VARCHAR);
              """);

  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> mistakesAreExplainedAndTheirFixesRun() throws IOException {
    if (Boolean.getBoolean("rewrite")) {
      String text = Files.readString(CASES);
      StringBuilder rewritten = new StringBuilder(text.substring(0, text.indexOf("=== ")));
      for (GoldenCase each : GoldenCase.in(text)) {
        rewritten.append(each.with(transcript(each)));
      }
      Files.writeString(CASES, rewritten);
    }
    return GoldenCase.in(Files.readString(CASES)).stream()
        .map(each -> DynamicTest.dynamicTest(each.title(), () -> check(each)));
  }

  private void check(GoldenCase each) throws IOException {
    String transcript = transcript(each);
    assertThat(transcript).as(each.title()).isEqualTo(each.expected());
    assertThat(transcript).doesNotContainPattern("\\$f\\d|EXPR\\$|calcite|java\\.|Exception");
    String script = script(each);
    for (Fix fix : fixes(each)) {
      assertThat(script).as(each.title()).contains(fix.replaced());
      assertThat(transcript).as(each.title()).contains(fix.suggestion());
    }
    assertThat(Splitter.on("fixed:\n").splitToStream(transcript).skip(1))
        .as(each.title())
        .noneMatch(fixed -> fixed.contains("error: ") || fixed.contains("warning: "));
  }

  private record Fix(String replaced, String replacement) {
    String suggestion() {
      return replacement.substring(replacement.indexOf('`'), replacement.lastIndexOf('`') + 1);
    }

    String applyTo(String script) {
      return script.replaceFirst(
          Pattern.quote(replaced), Matcher.quoteReplacement(replacement.replace("`", "")));
    }
  }

  private static List<Fix> fixes(GoldenCase each) {
    return each.sections()
        .getOrDefault("fixes", "")
        .lines()
        .map(line -> Splitter.on(" -> ").splitToList(line))
        .map(sides -> new Fix(sides.get(0), sides.get(1)))
        .toList();
  }

  private static String script(GoldenCase each) {
    return each.sections().getOrDefault("pig", each.sections().get("sql"));
  }

  private String transcript(GoldenCase each) throws IOException {
    StringBuilder transcript = new StringBuilder(run(each, script(each)));
    for (Fix fix : fixes(each)) {
      transcript.append("fixed:\n").append(run(each, fix.applyTo(script(each))));
    }
    return transcript.toString();
  }

  private String run(GoldenCase each, String script) throws IOException {
    Path folder = Files.createTempDirectory(scratch, "case");
    Map<String, String> files = new HashMap<>(FILES);
    each.sections()
        .forEach(
            (heading, text) -> {
              if (heading.startsWith("file ")) {
                files.put(heading.substring("file ".length()), text);
              }
            });
    boolean pig = each.sections().containsKey("pig");
    files.put(pig ? "a.pig" : "a.sql", pig ? RELATIONS + script : script);
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    Outcome outcome =
        pig ? Outcome.of(folder, "a.pig") : Outcome.of(folder, "run", "--format", "csv", "a.sql");
    assertThat(outcome.status() != 0).isEqualTo(outcome.errors().contains("error: "));
    return outcome.out() + outcome.errors().replace(folder.toString(), "FOLDER");
  }
}
