package dev.duroc.cache;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A session that caches columns gives what one that does not gives: rows, their order, warnings and
 * errors.
 */
class ColumnCacheTest {
  private static final int ROWS = 20_000;

  /** Each column of {@code t}, and constants to compare it with. */
  private static final ImmutableMap<String, List<String>> CONSTANTS =
      ImmutableMap.<String, List<String>>builder()
          .put("id", List.of("0", "2048", "9999.5", "19999", "-1", "3000000000"))
          .put("wide", List.of("-9223372036854775807", "9223372036854775807", "0", "1e18"))
          .put("small", List.of("3", "2.5", "-2", "NULL"))
          .put("price", List.of("10", "10.50", "10.505", "-0.001", "0"))
          .put("mixed", List.of("1.5", "1.50", "2", "0.125"))
          .put(
              "ratio", List.of("0", "-0.0::float8", "0.25", "'NaN'::float8", "'-Infinity'::float8"))
          .put(
              "day",
              List.of(
                  "'2024-02-29'",
                  "DATE '2024-01-31' + INTERVAL '1 month'",
                  "TIMESTAMP '2024-03-01 12:00'",
                  "'infinity'::timestamp"))
          .put("seen", List.of("'2024-01-01 00:10:00'", "DATE '2024-01-01'"))
          .put("kind", List.of("'sow'", "'é'", "''", "'zebra'"))
          .put("note", List.of("'n1'", "'n15000'"))
          .put("fed", List.of("true", "false"))
          .buildOrThrow();

  @TempDir static Path folder;
  private final WatchedSession cached = new WatchedSession(folder, true);
  private final WatchedSession plain = new WatchedSession(folder, false);

  @BeforeAll
  static void writeTables() throws IOException {
    Random random = new Random(22);
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      Stream<Object> fields =
          Stream.of(
              random.nextInt(9) == 0 ? Long.MIN_VALUE : random.nextLong(),
              random.nextInt(8) - 2,
              BigDecimal.valueOf(random.nextInt(2000) - 100, 2),
              BigDecimal.valueOf(random.nextInt(300), random.nextInt(4)),
              pick(
                  random,
                  List.of(
                      "0.0",
                      "-0.0",
                      "0.25",
                      "NaN",
                      "-Infinity",
                      "1e300",
                      "" + random.nextGaussian())),
              random.nextInt(500) == 0 ? "infinity" : LocalDate.of(2024, 1, 1).plusDays(id / 200),
              LocalDateTime.of(2024, 1, 1, 0, 0).plusSeconds(id),
              pick(random, List.of("sow", "boar", "é", "\"\"", "\"a,b\"")),
              "n" + (id < 5000 ? id % 7 : id),
              random.nextBoolean(),
              "\"{" + id % 3 + ",1}\"");
      boolean empty = id / 2048 == 3;
      rows.add(
          id
              + ","
              + fields
                  .map(field -> empty || random.nextInt(20) == 0 ? "" : field.toString())
                  .collect(joining(",")));
    }
    Files.write(folder.resolve("t.csv"), rows);
    Files.writeString(
        folder.resolve("schema.sql"),
        """
        CREATE TABLE t (id INT, wide BIGINT, small SMALLINT, price DECIMAL(8, 2), mixed DECIMAL,
          ratio DOUBLE PRECISION, day DATE, seen TIMESTAMP, kind TEXT, note TEXT, fed BOOLEAN, tags INT[]);
        CREATE TABLE dirty (id INT, kilos INT, score INT);
        """);
    Files.writeString(folder.resolve("dirty.csv"), "1,80,5\n,,\n2,heavy,#N/A\n3,95,0\n");
    try (WatchedSession writer = new WatchedSession(folder, false)) {
      assertThat(writer.run("COPY t TO 'p.parquet'")).isEmpty();
    }
    WatchedSession.settle(folder);
  }

  @AfterEach
  void close() {
    cached.close();
    plain.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "p"})
  void everyTypeComesBackWithoutTheFileBeingRead(String table) throws IOException {
    String all = "SELECT * FROM " + table + " ORDER BY id";
    assertThat(sameBothWays(all)).hasSize(ROWS);
    assertThat(cached.bytesReadBy(all)).isLessThan(plain.bytesReadBy(all) / 2);
  }

  @Test
  void randomFiltersGroupsAndJoins() {
    Random random = new Random(Long.getLong("seed", 1));
    for (int i = 0; i < Integer.getInteger("queries", 120); i++) {
      String table = pick(random, List.of("t", "t", "p"));
      String where =
          " WHERE "
              + condition(random)
              + pick(random, List.of(" AND ", " AND ", " OR "))
              + condition(random);
      String keys = pick(random, List.of("kind", "small, fed", "note", "day, kind", "id"));
      String key = pick(random, List.of("id", "wide", "day"));
      String query =
          i % 3 > 0
              ? "SELECT %s, COUNT(*), SUM(mixed), MAX(note) FROM %s%s GROUP BY %1$s ORDER BY 3, 2, 1 LIMIT 50"
                  .formatted(keys, table, where)
              : "SELECT COUNT(*), SUM(id) FROM %s WHERE %s IN (SELECT %2$s FROM t%s)"
                  .formatted(table, key, where);
      assertThat(sameBothWays(query)).as(query).noneMatch(line -> line.startsWith("error"));
    }
  }

  @Test
  void aBadValueFailsOnlyAQueryThatReadsIt() {
    assertThat(sameBothWays("SELECT SUM(kilos) FROM dirty"))
        .singleElement()
        .asString()
        .contains("`heavy` at dirty.csv:3");
    assertThat(sameBothWays("SELECT SUM(kilos) FROM dirty WHERE id <> 2")).contains("[175]");
  }

  @Test
  void warningsRepeat() {
    assertThat(sameBothWays("SELECT SUM(id) FROM dirty"))
        .anyMatch(line -> line.contains("only delimiters"));
    assertThat(sameBothWays("SELECT SUM(score) FROM dirty"))
        .anyMatch(line -> line.contains("#N/A"));
    assertThat(
            sameBothWays(
                "d = LOAD 'dirty.csv' USING PigStorage(',') AS (id:int, kilos:int); r = ORDER d BY kilos; DUMP r;"))
        .anyMatch(line -> line.contains("`heavy` became null"));
    assertThat(
            sameBothWays(
                "d = LOAD 'dirty.csv' AS (a:chararray, b:chararray, c); r = ORDER d BY a; DUMP r;"))
        .anyMatch(line -> line.startsWith("warning"));
  }

  @Test
  void anErrorNamesItsRowAndNoFilterHidesIt() {
    assertThat(sameBothWays("SELECT COUNT(*) FROM t WHERE 1 / (id - 12345) = 0 AND id < 10"))
        .singleElement()
        .asString()
        .contains("t.csv:12346");
    String failing = "1 / (EXTRACT(YEAR FROM NOW())::int * 0)";
    assertThat(
            sameBothWays("SELECT COUNT(*) FROM t WHERE id < 0 AND kind = (" + failing + ")::text"))
        .containsExactly("[0]");
    assertThat(
            sameBothWays(
                "SELECT COUNT(*) FROM t WHERE id < 9 AND small = " + failing + " AND id < 0"))
        .singleElement()
        .asString()
        .startsWith("error");
  }

  @Test
  void aQueryThatMayStopEarlyDoesNotWaitForALoad() throws IOException {
    Files.copy(folder.resolve("t.csv"), folder.resolve("u.csv"));
    WatchedSession.settle(folder);
    String load = "u = LOAD 'u.csv' USING PigStorage(',') AS (id:int);";
    String whole = load + "r = FILTER u BY id == 7; DUMP r;";
    long size = Files.size(folder.resolve("u.csv"));

    assertThat(cached.bytesReadBy(load + "r = LIMIT (FILTER u BY id > 7) 1; DUMP r;"))
        .isLessThan(size / 2);
    cached.run(whole);
    cached.run(whole);
    assertThat(cached.bytesReadBy(whole)).isLessThan(size / 2);
  }

  @Test
  void aSessionThatMayNotReadAFileGetsNothingOfIt() {
    String query = "SELECT SUM(id) FROM t";
    sameBothWays(query);
    cached.mayRead = false;
    assertThat(cached.run(query)).singleElement().asString().startsWith("error: cannot read");
  }

  /** Runs a query once to load its columns, and once more to read them. */
  @CanIgnoreReturnValue
  private List<String> sameBothWays(String query) {
    List<String> expected = plain.run(query);
    assertThat(cached.run(query)).as(query).isEqualTo(expected);
    assertThat(cached.run(query)).as(query).isEqualTo(expected);
    return expected;
  }

  private static String condition(Random random) {
    String column = pick(random, CONSTANTS.keySet().asList());
    Supplier<String> constant = () -> pick(random, CONSTANTS.get(column));
    String comparison = pick(random, List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "));
    return switch (random.nextInt(8)) {
      case 0 -> column + pick(random, List.of(" IS NULL", " IS NOT NULL"));
      case 1 -> column + " BETWEEN " + constant.get() + " AND " + constant.get();
      case 2 ->
          column
              + pick(random, List.of(" IN (", " NOT IN ("))
              + constant.get()
              + ", "
              + constant.get()
              + ")";
      case 3 -> constant.get() + comparison + column;
      case 4 ->
          pick(
              random,
              List.of("kind LIKE '%o%'", "note NOT LIKE 'n1%5'", "kind IS DISTINCT FROM 'sow'"));
      default -> column + comparison + constant.get();
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Test
  void typesAreSettledBeforeALongResultStartsAndOnlyOnce(@TempDir Path data) throws IOException {
    Files.writeString(
        data.resolve("late.csv"),
        "code,n\n" + "12345678,1\n".repeat(110_000) + "x1,2\n" + "1,3\n".repeat(9));
    WatchedSession.settle(data);
    try (WatchedSession first = new WatchedSession(data, false);
        WatchedSession second = new WatchedSession(data, false);
        WatchedSession denied = new WatchedSession(data, false)) {
      assertThat(first.run("SELECT code + 1 FROM late WHERE n = 1")).hasSize(110_000);
      assertThat(first.run("SELECT code FROM late"))
          .contains("[x1]")
          .noneMatch(line -> line.startsWith("error"));
      assertThat(second.bytesReadBy("DESCRIBE late")).isZero();
      assertThat(second.run("DESCRIBE late")).isEqualTo(first.run("DESCRIBE late"));
      denied.mayRead = false;
      assertThat(denied.run("DESCRIBE late"))
          .singleElement()
          .asString()
          .startsWith("error: cannot read");
    }
  }

  @Test
  void aRepeatedQueryIsPlannedAgainWhenItsNamesMeanSomethingElse(@TempDir Path data)
      throws IOException {
    try (WatchedSession session = new WatchedSession(data, true);
        WatchedSession other = new WatchedSession(data, true)) {
      Consumer<String> expect =
          answer ->
              IntStream.range(0, 2)
                  .forEach(
                      run -> assertThat(session.run("SELECT * FROM v")).containsExactly(answer));
      Files.writeString(data.resolve("t.csv"), "a\n1\n");
      other.run("CREATE VIEW v AS SELECT * FROM t");
      WatchedSession.settle(data);
      expect.accept("[1]");
      Files.writeString(data.resolve("t.csv"), "a\nx\n");
      expect.accept("[x]");
      other.run("CREATE OR REPLACE VIEW v AS SELECT a, 2 AS b FROM t");
      expect.accept("[x, 2]");
      other.run("DROP VIEW v; CREATE TABLE v AS SELECT 3 AS c; CREATE SCHEMA s");
      session.run("SET search_path = s, public");
      expect.accept("[3]");
      other.run("ALTER TABLE v ADD d INT DEFAULT 4");
      expect.accept("[3, 4]");
      other.run("CREATE TABLE s.v AS SELECT 5 AS e");
      expect.accept("[5]");
      session.run("CREATE TEMPORARY TABLE v AS SELECT 6 AS f");
      expect.accept("[6]");
      session.run("v = SELECT 7 AS g;");
      expect.accept("[7]");
    }
  }
}
