package dev.duroc.conformance;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * The SQL for each recorded script gives Pig's rows on Duroc and on DuckDB, and with {@code
 * -Dpsql='psql DATABASE'} on PostgreSQL. {@code not-in-sql.txt} lists the scripts of which that is
 * not true, and how each must fail.
 */
@Tag("slow")
class ScriptsInSqlTest {
  private static final Path CASES = Path.of("src/test/conformance");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  private interface Run {
    List<List<String>> rows(String sql) throws Exception;
  }

  @TestFactory
  Stream<DynamicTest> everyScriptGivesItsRowsOrIsListed(@TempDir Path scratch) throws Exception {
    Pattern wanted = Pattern.compile(System.getProperty("cases", ""));
    Map<String, String> listed = new HashMap<>();
    Files.readAllLines(CASES.resolve("not-in-sql.txt")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .forEach(
            line ->
                listed.put(
                    StringUtils.substringBefore(line, " "),
                    StringUtils.substringAfter(line, " ").strip()));
    List<Path> scripts = new ArrayList<>();
    for (Path script : ConformanceTest.files("pig", 2, ".pig")) {
      if (wanted.matcher(nameOf(script)).find()
          && !Pattern.compile("(?m)^-- (fails:|prints:|args: -[e4PlLf])")
              .matcher(Files.readString(script))
              .find()) {
        scripts.add(script);
      }
    }
    assertThat(scripts).isNotEmpty();
    Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    return scripts.stream()
        .map(
            script ->
                dynamicTest(
                    nameOf(script),
                    () -> check(script, listed.getOrDefault(nameOf(script), ""), duckDb, scratch)))
        .onClose(() -> close(duckDb));
  }

  /**
   * These scripts nest and combine bags more than the recorded ones. Duroc's own run is the oracle.
   */
  @TestFactory
  Stream<DynamicTest> bagsGiveTheRowsThatTheScriptDoes(@TempDir Path scratch) throws Exception {
    List<String> parts =
        Splitter.on("\n\n").splitToList(Files.readString(CASES.resolve("bags-in-sql.txt")));
    Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    return parts.stream()
        .skip(1)
        .map(
            body ->
                dynamicTest(
                    body,
                    () -> {
                      Path script = Files.createTempFile(scratch, "bags", ".pig");
                      Files.writeString(script, parts.get(0) + "\n" + body);
                      Outcome rows =
                          Outcome.of(CASES.resolve("pig"), "-x", "local", script.toString());
                      assertThat(rows.out()).as(rows.errors()).isNotEmpty();
                      Files.writeString(
                          script.resolveSibling(PathUtils.getBaseName(script) + ".out"),
                          rows.out());
                      check(script, "", duckDb, scratch);
                    }))
        .onClose(() -> close(duckDb));
  }

  private static void check(Path script, String listed, Connection duckDb, Path scratch)
      throws Exception {
    Path directory = Files.createTempDirectory(scratch, "case");
    PathUtils.copyDirectory(CASES.resolve("pig/data"), directory.resolve("data"));
    List<String> inserts = new ArrayList<>();
    Map<String, Run> engines = new LinkedHashMap<>();
    engines.put("duroc", sql -> SqlEngines.onDuroc(directory, sql, inserts));
    engines.put("duckdb", sql -> SqlEngines.onDuckDb(duckDb, sql, inserts));
    if (System.getProperty("psql") != null) {
      engines.put(
          "postgresql", sql -> SqlEngines.onPostgresql(System.getProperty("psql"), sql, inserts));
    }
    List<String> problems = new ArrayList<>();
    for (Map.Entry<String, Run> engine : engines.entrySet()) {
      String dialect = engine.getKey();
      Outcome sql = translate(script, dialect, directory, "--no-comments");
      String outcome =
          sql.status() != 0
              ? "refused " + sql.errors()
              : outcome(script, engine.getValue(), sql.out());
      String expected =
          Splitter.on(' ')
              .splitToStream(listed)
              .filter(word -> !word.contains("=") || word.startsWith(dialect + "="))
              .reduce("", (general, particular) -> particular)
              .replaceFirst(".*=", "");
      if (!StringUtils.substringBefore(outcome, " ").equals(expected.isEmpty() ? "same" : expected)
          || outcome.contains("internal error")) {
        problems.add(
            dialect + " " + StringUtils.abbreviate(outcome.replaceAll("\\s+|\\(/\\S+", " "), 220));
      }
      if (outcome.startsWith("differs")
          && !sql.errors().contains("warning: the SQL may not give Pig's rows")) {
        problems.add(dialect + " differs with no warning");
      }
      if (sql.status() != 0 && dialect.equals("duroc")) {
        break;
      }
    }
    assertThat(String.join(" | ", problems)).as(nameOf(script)).isEmpty();
  }

  private static Outcome translate(Path script, String dialect, Path directory, String... flags)
      throws IOException {
    List<String> arguments = new ArrayList<>(List.of("translate", "--dialect", dialect));
    arguments.addAll(List.of(flags));
    arguments.addAll(new PigCase(script).directives().getOrDefault("args", List.of()));
    arguments.add(script.toAbsolutePath().toString());
    return Outcome.of(directory, arguments.toArray(String[]::new));
  }

  /** Only what DUMP printed is compared, and not what DESCRIBE or a file command did. */
  private static String outcome(Path script, Run run, String sql) throws Exception {
    List<String> actual;
    try {
      actual =
          run.rows(sql).stream()
              .map(
                  row ->
                      row.stream()
                          .map(value -> requireNonNullElse(value, ""))
                          .collect(joining(",", "(", ")")))
              .toList();
    } catch (SQLException e) {
      return "fails " + e.getMessage();
    }
    Path recorded = script.resolveSibling(PathUtils.getBaseName(script) + ".out");
    boolean dumps = Files.readString(script).matches("(?is).*(\\bDUMP|\\\\d)\\s.*");
    List<String> expected =
        Files.readAllLines(recorded).stream().filter(line -> line.startsWith("(")).toList();
    return Differences.between(
            Lists.transform(expected, ScriptsInSqlTest::flat),
            dumps ? Lists.transform(actual, ScriptsInSqlTest::flat) : List.of(),
            new PigCase(script).directives().containsKey("ordered"),
            ScriptsInSqlTest::same)
        .map(difference -> "differs " + difference)
        .orElse("same");
  }

  /** A row without the parentheses of its tuples, and with one spelling of each value. */
  private static String flat(String row) {
    return PigLines.canonical(row, false)
        .replaceAll("[()]", "")
        .replaceAll("(\\d)[T ](\\d\\d:\\d\\d:\\d\\d)(?:\\.0+\\b|(\\.\\d+))?Z?", "$1 $2$3")
        .replaceAll("(?<![^,])t(?![^,])", "true")
        .replaceAll("(?<![^,])f(?![^,])", "false");
  }

  private static boolean same(String left, String right) {
    List<Double> first =
        NUMBER.matcher(left).results().map(number -> Double.valueOf(number.group())).toList();
    List<Double> second =
        NUMBER.matcher(right).results().map(number -> Double.valueOf(number.group())).toList();
    return Arrays.equals(NUMBER.split(left, -1), NUMBER.split(right, -1))
        && IntStream.range(0, first.size())
            .allMatch(i -> Differences.close(first.get(i), second.get(i), 1e-9));
  }

  private static String nameOf(Path script) {
    return script.getParent().getFileName() + "/" + PathUtils.getBaseName(script);
  }

  private static void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
