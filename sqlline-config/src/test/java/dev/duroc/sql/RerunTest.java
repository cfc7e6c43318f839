package dev.duroc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A set-up script that is run again neither doubles rows nor loses any that it did not make. */
class RerunTest {
  private static final String FILL =
      """
      INSERT INTO t (n) VALUES (1), (1);
      INSERT INTO t (n) VALUES (2), (9);
      DELETE FROM t WHERE n = 9;
      INSERT INTO t (n) SELECT n FROM more;
      """;

  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (id SERIAL PRIMARY KEY, n INT);",
        "CREATE TABLE IF NOT EXISTS t (id SERIAL PRIMARY KEY, n INT);",
        "CREATE TABLE IF NOT EXISTS t (n INT); DELETE FROM t;",
        "CREATE TABLE IF NOT EXISTS t (n INT); ALTER TABLE t ADD m INT;",
        "CREATE OR REPLACE TABLE t (n INT);",
        "DROP TABLE IF EXISTS t; CREATE TABLE t (n INT);",
        "CREATE TABLE t (n INT) LOCATION 'far/t';",
        "CREATE EXTERNAL TABLE t (n INT) LOCATION 'far/t';",
        "DROP TABLE IF EXISTS t; CREATE EXTERNAL TABLE t (n INT) LOCATION 'far/t';"
      })
  void givesTheSameRows(String create) throws IOException {
    Files.writeString(data.resolve("more.csv"), "n\n3\n");
    for (int i = 0; i < 3; i++) {
      assertThat(script("setup.sql", create + FILL).status()).isZero();
      assertThat(numbers()).containsExactly("1", "1", "2", "3");
    }
  }

  @Test
  void aScriptThatWasMendedMakesWhatItNowSays() throws IOException {
    String start = "CREATE TABLE t (n INT); INSERT INTO t VALUES (1); INSERT INTO t VALUES ";
    assertThat(script("setup.sql", start + "('x');").status()).isEqualTo(2);
    script("setup.sql", start.replace("INT)", "BIGINT)").replace("(1)", "(5)") + "(6);");
    assertThat(numbers()).containsExactly("5", "6");
  }

  @Test
  void rowsFromElsewhereAreNotLost() throws IOException {
    String setup = "CREATE TABLE t (n INT); INSERT INTO t VALUES (1);";
    script("setup.sql", setup);
    assertThat(script("other.sql", "CREATE TABLE t (n INT); SELECT 1;").errors())
        .contains("already exists");
    script("other.sql", "INSERT INTO t VALUES (2);");
    assertThat(script("setup.sql", setup).errors()).contains("this script did not make");
    assertThat(numbers()).containsExactly("1", "2");
  }

  @Test
  void aDailyScriptAddsOnlyWhatIsNew() throws IOException {
    String daily =
        "CREATE TABLE IF NOT EXISTS t (n INT); LOAD DATA LOCAL INPATH 'today.csv' INTO TABLE t;";
    Files.writeString(data.resolve("today.csv"), "n\n1\n2\n");
    script("daily.sql", daily);
    assertThat(script("daily.sql", daily).errors()).contains("were not added again");
    Files.writeString(data.resolve("today.csv"), "n\n2\n3\n");
    assertThat(script("daily.sql", daily).errors()).isEmpty();
    assertThat(numbers()).containsExactly("1", "2", "2", "3");
  }

  @Test
  void aScriptThatIsSchemaSqlStaysAsItIs() throws IOException {
    String setup = "DROP TABLE IF EXISTS t;\nCREATE TABLE t (n INT);\nINSERT INTO t VALUES (1);\n";
    script("schema.sql", setup);
    script("schema.sql", setup);
    assertThat(numbers()).containsExactly("1");
    assertThat(data.resolve("schema.sql")).content().isEqualTo(setup);
  }

  @Test
  void aCheckFollowsTheDefinitionsAndWritesNothing() throws IOException {
    Files.writeString(
        data.resolve("a.pig"),
        "CREATE TABLE t AS SELECT 1 AS n;\nSELECT n FROM t;\nSELECT m FROM t;");
    assertThat(Outcome.of(data, "-c", "a.pig").errors()).containsOnlyOnce("error: no column named");
    assertThat(data.toFile().list()).containsExactly("a.pig");
  }

  private Outcome script(String name, String text) throws IOException {
    Files.writeString(data.resolve(name), text);
    return Outcome.of(data, "run", name);
  }

  private List<String> numbers() {
    return Outcome.lines(
        Outcome.of(
                data, "run", "--format", "csv", "--no-header", "-e", "SELECT n FROM t ORDER BY n")
            .out());
  }
}
