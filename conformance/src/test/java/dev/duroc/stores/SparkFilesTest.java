package dev.duroc.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark SQL's Parquet, ORC and Avro, through Duroc and back. */
@Tag("slow")
@Timeout(600)
class SparkFilesTest {
  private static final String EVERY_TYPE =
      """
      SELECT * FROM range(300) r LEFT JOIN (SELECT id,
        id % 2 = 0 AS flag, CAST(id % 100 - 50 AS TINYINT) AS tiny, CAST(id * 7000000 AS INT) AS medium,
        CAST(id / 8 AS FLOAT) AS single, id / -7 AS twice, CAST(id / 100 AS DECIMAL(4, 2)) AS d4,
        CAST(id * -1.0001 AS DECIMAL(18, 4)) AS d18, CAST(id * 1e21BD AS DECIMAL(38, 10)) AS d38,
        concat('é', id % 9) AS word, CAST(concat('b', id) AS BINARY) AS bytes,
        date_add(DATE '1901-01-01', CAST(id * 200 AS INT)) AS day,
        timestamp_micros(id * 9999999999999 - 1000000000000000) AS instant,
        CAST(timestamp_micros(id * 9999999999999) AS TIMESTAMP_NTZ) AS moment,
        slice(array(id, NULL, 3), 1, CAST(id % 4 AS INT)) AS list, array(array(id), NULL, array()) AS lists,
        named_struct('a', nullif(id % 3, 0), 'b', array(named_struct('c', 'x'), NULL)) AS struct,
        map('k', id, 'none', NULL) AS map
        FROM range(300) WHERE id % 7 > 0) USING (id)""";

  @TempDir static Path data;
  private static Peer spark;

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    spark = new Peer("spark", data, PeerShell.class.getName());
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void everyTypeComesBackAsItWas(String format) throws IOException {
    spark.sql(
        "INSERT OVERWRITE DIRECTORY '%1$s/sparks_%2$s' USING %2$s %3$s"
            .formatted(data, format, EVERY_TYPE));
    String summary =
        "SELECT sum(d18), max(d38), min(day), max(word), count(flag), CAST(max(moment) AS VARCHAR(30)) FROM ";

    Outcome outcome =
        Outcome.of(
            data,
            "run",
            "--format",
            "csv",
            "-e",
            "COPY (SELECT * FROM sparks_%1$s) TO 'durocs.%1$s' (FORMAT %1$s); %2$s sparks_%1$s"
                .formatted(format, summary));
    String sparks = "%2$s.`%1$s/sparks_%2$s`".formatted(data, format);
    assertThat(outcome.errors()).isEmpty();
    assertThat(outcome.out().replace(',', '|')).endsWith(spark.sql(summary + sparks));
    // Spark takes any timestamp of ORC for an instant, and so prints it with a Z.
    String asJson = "SELECT replace(to_json(struct(*)), 'Z', '') FROM %s ORDER BY id";
    assertThat(
            spark.sql(asJson.formatted("%2$s.`%1$s/durocs.%2$s`".formatted(data, format))).lines())
        .hasSize(300)
        .containsExactlyElementsOf(spark.sql(asJson.formatted(sparks)).lines().toList());
  }
}
