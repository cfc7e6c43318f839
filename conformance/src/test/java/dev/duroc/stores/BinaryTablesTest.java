package dev.duroc.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet, ORC and Avro as tables: against DuckDB, and when they are damaged. */
class BinaryTablesTest {
  /** Every type, with a NULL at each level, in several row groups. */
  private static final String EVERY_TYPE =
      """
      SELECT i, COLUMNS(* EXCLUDE (i)) FROM range(5000) r(i) LEFT JOIN (SELECT i,
        i % 2 = 0 AS flag, (i % 100 - 50)::TINYINT AS tiny, (i - 2500)::SMALLINT AS small,
        (i * 400000)::INT AS medium, i * 1000000000000000 AS big,
        (i % 256)::UTINYINT AS u8, (i * 13)::USMALLINT AS u16, (i * 800000)::UINTEGER AS u32,
        (i / 8)::FLOAT AS single, i / -7 AS twice,
        (i / 100)::DECIMAL(4, 2) AS d4, (i * -1.0001)::DECIMAL(18, 4) AS d18,
        (i::HUGEINT * 1000000000000000000000)::DECIMAL(38, 10) AS d38,
        'é' || i % 9 AS word, repeat('x', i % 40) AS phrase, encode('b' || i) AS bytes,
        DATE '1500-01-01' + (i * 50)::INT AS day, TIME '00:00:01.000001' + INTERVAL (i) SECOND AS clock,
        TIMESTAMP '1960-01-01 00:00:00.123456' + INTERVAL (i * 99) HOUR AS moment,
        TIMESTAMPTZ '2024-03-10 00:00:00+00' + INTERVAL (i) MINUTE AS instant,
        [i, NULL, 3][:i % 4] AS list, [[i], NULL, []] AS lists,
        {'a': nullif(i % 3, 0), 'b': {'c': ['x', NULL]}} AS struct,
        [{'n': i, 's': NULL::TEXT}, NULL] AS structs, MAP {'k': i, 'none': NULL} AS map
        FROM range(5000) r(i) WHERE i % 7 > 0) USING (i)
      """;

  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "zstd, PARQUET_VERSION v2", "gzip", "lz4", "uncompressed"})
  void duckDbsRowsComeBackToItThroughEachFormat(String options) throws SQLException {
    duckDb(
        "COPY ("
            + EVERY_TYPE
            + ") TO '$/t.parquet' (ROW_GROUP_SIZE 2048, COMPRESSION "
            + options
            + ")");

    assertThat(
            run(
                """
                COPY (SELECT * FROM t) TO 'a.avro' (FORMAT avro);
                CREATE TABLE o STORED AS ORC AS
                  SELECT i, flag, tiny, small, medium, big, u8, u16, u32, single, twice, d4, d18, d38, word,
                    phrase, bytes, day, moment, instant, list, lists, struct, structs, map FROM a;
                COPY (SELECT o.*, clock FROM o JOIN a USING (i)) TO 'back.parquet' (FORMAT parquet);
                """))
        .isEqualTo(new Outcome(0, "", ""));
    assertThat(
            duckDb(
                """
                SELECT count(*) FROM (FROM '$/back.parquet'
                  INTERSECT ALL SELECT * EXCLUDE (clock), clock FROM '$/t.parquet')
                """))
        .isEqualTo("5000");
  }

  @Test
  void skippingRowGroupsChangesNoAnswer() throws SQLException {
    duckDb("COPY (" + EVERY_TYPE + " ORDER BY i) TO '$/t.parquet' (ROW_GROUP_SIZE 2048)");

    for (String condition :
        List.of(
            "i = 2048",
            "i < 2048",
            "i >= 4095.5",
            "small > 0 OR small IS NULL",
            "u32 > 3000000000",
            "d18 <= -2047.2047",
            "twice < -600",
            "word > 'z'",
            "day < DATE '1582-10-15'",
            "day >= TIMESTAMP '2100-01-01 12:00:00'",
            "moment < TIMESTAMP '1970-01-01 00:00:00'",
            "i NOT BETWEEN 10 AND 4990",
            "i IN (1, 4999)")) {
      assertThat(run("SELECT sum(i) AS s FROM t WHERE " + condition).out())
          .as(condition)
          .isEqualTo("s\n" + duckDb("SELECT sum(i) FROM '$/t.parquet' WHERE " + condition) + "\n");
    }
  }

  @Test
  void filesAreMatchedByNameAndWidened() throws SQLException, IOException {
    Files.createDirectory(data.resolve("t"));
    duckDb("COPY (SELECT 1::INT AS id, 1.5::DECIMAL(2, 1) AS n, {'a': 1} AS s) TO '$/t/1.parquet'");
    duckDb(
        "COPY (SELECT {'b': 'x', 'a': 2} AS s, 20.25 AS n, 'new' AS note, 5000000000 AS id) TO '$/t/2.parquet'");

    assertThat(run("SELECT id, n, t.s.a, t.s.b, note FROM t ORDER BY id").out())
        .isEqualTo("id,n,a,b,note\n1,1.50,1,,\n5000000000,20.25,2,x,new\n");
  }

  @Test
  void anUnsupportedTypeFailsOnlyTheQueryThatReadsIt() throws SQLException {
    duckDb("COPY (SELECT 1 AS n, MAP {[1]: 2} AS odd) TO '$/t.parquet'");

    assertThat(run("SELECT n FROM t")).isEqualTo(new Outcome(0, "n\n1\n", ""));
    assertThat(run("SELECT odd FROM t").errors()).contains("`odd`", "a map with keys of INTEGER[]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void aFileThatIsCutOrDamagedIsNamed(String format) throws IOException {
    Path file = written(format);
    byte[] whole = Files.readAllBytes(file);
    Outcome right = run("SELECT sum(n), max(s) FROM t");
    Random random = new Random(1);

    for (int trial = 0; trial < 40; trial++) {
      byte[] bytes =
          Arrays.copyOf(
              whole, trial % 4 == 0 ? 1 + random.nextInt(whole.length - 1) : whole.length);
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
      Files.write(file, bytes);
      Outcome outcome = run("SELECT sum(n), max(s) FROM t");
      // ORC has no checksums, and no format has one of its schema.
      if (bytes.length < whole.length || outcome.errors().contains("internal error")) {
        assertThat(outcome.errors())
            .as("trial " + trial)
            .contains("`t." + format + "`")
            .doesNotContain("internal error");
      }
    }
    assertThat(right.out()).isEqualTo("sum,max\n500500,s999\n");
  }

  @Test
  void aFooterOfAnAbsurdSizeIsRefused() throws IOException {
    Path file = written("parquet");
    byte[] bytes = Files.readAllBytes(file);
    ByteBuffer.wrap(bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(bytes.length - 8, Integer.MAX_VALUE - 16);
    Files.write(file, bytes);

    assertThat(run("SELECT * FROM t").errors()).contains("`t.parquet`", "footer");
  }

  private Path written(String format) {
    assertThat(
            run(
                "COPY (SELECT n, 's' || n AS s FROM generate_series(1, 1000) g(n)) TO 't.%1$s' (FORMAT %1$s)"
                    .formatted(format)))
        .isEqualTo(new Outcome(0, "", ""));
    return data.resolve("t." + format);
  }

  private Outcome run(String sql) {
    return Outcome.of(data, "run", "--format", "csv", "-e", sql);
  }

  /** Runs a statement in which {@code $} is the data directory, and returns its first value. */
  private String duckDb(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql.replace("$", data.toString()))) {
        return "";
      }
      try (ResultSet result = statement.getResultSet()) {
        result.next();
        return result.getString(1);
      }
    }
  }
}
