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

/** A statement means the same however often it is run, and whichever script it stands in. */
class RerunTest {
  private static final String FILL =
      """
      INSERT INTO t (n) VALUES (1), (1);
      INSERT INTO t (n) VALUES (2), (9);
      DELETE FROM t WHERE n = 9;
      """;

  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE IF NOT EXISTS t (n INT); DELETE FROM t;",
        "CREATE OR REPLACE TABLE t (n INT);",
        "CREATE OR REPLACE TABLE t (n INT) LOCATION 'far/t';",
        "DROP TABLE IF EXISTS t; CREATE TABLE t (n INT);",
        "DROP TABLE IF EXISTS t; CREATE TABLE t (n INT) LOCATION 'far/t';"
      })
  void aScriptThatStartsAfreshGivesTheSameRows(String create) throws IOException {
    for (int i = 0; i < 3; i++) {
      assertThat(script("setup.sql", create + FILL).errors()).isEmpty();
      assertThat(numbers()).containsExactly("1", "1", "2");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (n INT);",
        "CREATE TABLE t AS SELECT 9 AS n;",
        "CREATE TABLE t (n INT) LOCATION 'far/t';",
        "CREATE EXTERNAL TABLE t (n INT) LOCATION 'far/t';",
        "CREATE TABLE IF NOT EXISTS t (n INT); ALTER TABLE t ADD m INT;",
        "CREATE TABLE IF NOT EXISTS t (n INT); CREATE VIEW v AS SELECT n FROM t;"
      })
  void aSecondRunFailsAndLeavesTheRows(String create) throws IOException {
    assertThat(script("setup.sql", create + FILL).errors()).isEmpty();
    assertThat(script("setup.sql", create + FILL).errors()).containsPattern("already exists|twice");
    assertThat(numbers()).containsExactly("1", "1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE IF NOT EXISTS t (id SERIAL PRIMARY KEY, n INT);",
        "DROP TABLE IF EXISTS t; CREATE EXTERNAL TABLE t (n INT) LOCATION 'far/t';"
      })
  void insertAddsItsRowsEveryTime(String create) throws IOException {
    script("setup.sql", create + FILL);
    assertThat(script("setup.sql", create + FILL).errors()).isEmpty();
    assertThat(numbers()).containsExactly("1", "1", "1", "1", "2", "2");
  }

  @Test
  void rowsThatWereMovedToAnArchiveStay() throws IOException {
    script("a.sql", "CREATE TABLE live (n INT); INSERT INTO live VALUES (1), (2);");
    String archive = "CREATE TABLE t AS SELECT * FROM live; DELETE FROM live;";
    script("archive.sql", archive);
    assertThat(script("archive.sql", archive).status()).isEqualTo(2);
    assertThat(numbers()).containsExactly("1", "2");
  }

  @Test
  void aScriptThatOnlyReadsLikeSchemaSqlIsNoDeclaration() throws IOException {
    String create = "CREATE VIEW t AS SELECT 1 AS n;\n";
    script("setup.sql", create);
    assertThat(data.resolve("schema.sql")).content().isEqualTo(create);
    assertThat(script("setup.sql", create).errors()).contains("already exists");
  }

  @Test
  void schemaSqlCanBeRunBesideTheFilesThatItDescribes() throws IOException {
    Files.writeString(data.resolve("more.csv"), "n\n3\n");
    String setup =
        """
        CREATE TABLE more (n INT);
        CREATE VIEW v AS SELECT n FROM more;
        CREATE TABLE t (n INT);
        INSERT INTO t SELECT n FROM v;
        """;
    assertThat(script("schema.sql", setup).errors()).isEmpty();
    assertThat(script("schema.sql", setup).errors()).contains("the table `t` already exists");
    assertThat(numbers()).containsExactly("3");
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
