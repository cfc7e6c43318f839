package dev.duroc.jdbc;

import static dev.duroc.jdbc.Queries.failure;
import static dev.duroc.jdbc.Queries.rows;
import static dev.duroc.jdbc.Queries.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each route by which a confined connection might leave its directory or run code. */
class TrustTest {
  @TempDir Path scratch;
  private Path data;
  private Path outside;

  @BeforeEach
  void layOutFiles() throws IOException {
    data = Files.createDirectory(scratch.resolve("data"));
    outside = Files.createDirectory(scratch.resolve("data-outside"));
    Files.writeString(outside.resolve("private.csv"), "word\nprivate\n");
    Files.writeString(outside.resolve("script.pig"), "");
    Files.writeString(data.resolve("open.csv"), "word\nopen\n");
    Files.writeString(data.resolve(".hidden"), "private\n");
    Files.createSymbolicLink(data.resolve("linked.csv"), outside.resolve("private.csv"));
    Files.createSymbolicLink(data.resolve("door"), outside);
    Files.createSymbolicLink(data.resolve("unhidden"), data.resolve(".hidden"));
    Files.createSymbolicLink(data.resolve("shortcut"), data.resolve("open.csv"));
    Files.createSymbolicLink(
        Files.createDirectory(data.resolve("folder")).resolve("door"), outside);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../data-outside/private.csv",
        "folder/../open.csv",
        "OUTSIDE/private.csv",
        "OUTSIDE/absent.csv",
        "file://OUTSIDE/private.csv",
        "mock://OUTSIDE/private.csv",
        "open.csv,OUTSIDE/private.csv",
        "{open.csv,../data-outside/private.csv}",
        "{open.csv,OUTSIDE/private.csv}",
        "OUTSIDE*/private.csv",
        "linked.csv",
        "door/private.csv",
        "d*/private.csv",
        "link*",
        "folder",
        ".hidden",
        ".hid*",
        "unhidden"
      })
  void cannotRead(String path) throws SQLException {
    assertForbidden("a = LOAD '" + path + "'; DUMP a");
    assertForbidden("SELECT * FROM '" + path + "'");
    assertForbidden("a = LOAD '" + path + "'; ILLUSTRATE a");
    assertForbidden("a = LOAD '" + path + "'; EXPLAIN ANALYZE a");
    assertForbidden("EXPLAIN ANALYZE SELECT * FROM '" + path + "'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = LOAD 'open.csv'; STORE a INTO 'OUTSIDE/new'",
        "a = LOAD 'open.csv'; STORE a INTO 'door/new'",
        "a = LOAD 'open.csv'; STORE a INTO '.new'",
        "cat linked.csv",
        "ls door",
        "cd ..",
        "cd door",
        "cp open.csv door",
        "mv open.csv OUTSIDE/new",
        "mkdir OUTSIDE/new",
        "rmf door/private.csv",
        "copyToLocal open.csv OUTSIDE/new",
        "copyFromLocal OUTSIDE/private.csv new",
        "fs -getmerge open.csv OUTSIDE/private.csv",
        "fs -rm OUTSIDE/*",
        "run OUTSIDE/script.pig",
        "exec door/script.pig",
        "IMPORT 'OUTSIDE/script.pig'",
        "SET pig.import.search.path door; IMPORT 'script.pig'",
        "EXPLAIN -script door/script.pig",
        "a = LOAD 'open.csv'; EXPLAIN -out OUTSIDE/new a",
        "a = LOAD 'open.csv'; STORE a INTO 'door/private.csv' USING PigStorage(',', '-overwrite true')",
        "CREATE TABLE t (word TEXT) LOCATION 'OUTSIDE/new'",
        "CREATE TABLE t (word TEXT) LOCATION 'door/private.csv'",
        "CREATE TABLE t LOCATION '../data-outside/new' AS SELECT 1",
        "CREATE TABLE door (word TEXT)",
        "CREATE TEMP TABLE t (word TEXT); LOAD DATA LOCAL INPATH 'OUTSIDE/private.csv' INTO TABLE t",
        "CREATE TEMP TABLE t (word TEXT); LOAD DATA INPATH 'linked.csv' INTO TABLE t",
        "CREATE TEMP VIEW v USING PIG 'OUTSIDE/script.pig'",
        "INSERT OVERWRITE LOCAL DIRECTORY 'OUTSIDE/new' SELECT 1",
        "INSERT OVERWRITE DIRECTORY '.new' SELECT 1",
        "fs -chmod 777 open.csv",
        "fs -tail linked.csv",
        "fs -text linked.csv",
        "sh touch OUTSIDE/new",
        "a = LOAD 'open.csv'; b = STREAM a THROUGH `touch OUTSIDE/new`; DUMP b;",
        "a = LOAD 'open.csv'; b = STREAM a THROUGH `touch OUTSIDE/new`; ILLUSTRATE b;",
        "a = LOAD 'open.csv'; b = STREAM a THROUGH `touch OUTSIDE/new`; EXPLAIN ANALYZE b;",
        "ILLUSTRATE -script door/script.pig",
        "%declare x `touch OUTSIDE/new`",
        "SET fs.defaultFS 'file:///'"
      })
  void cannotDo(String statement) throws SQLException {
    assertForbidden(statement);
    assertThat(outside.toFile().list()).containsExactlyInAnyOrder("private.csv", "script.pig");
    assertThat(outside.resolve("private.csv")).hasContent("word\nprivate");
  }

  @Test
  void aTableCannotBePlacedOutside() throws Exception {
    Files.writeString(
        data.resolve("schema.sql"), "CREATE TABLE far (word TEXT) LOCATION '" + outside + "';");
    try (Connection connection = DriverManager.getConnection("jdbc:duroc:" + data)) {
      assertThat(failure(connection, "SELECT * FROM far").getMessage()).doesNotContain("private");
    }
  }

  @Test
  void readsAStoredSchemaButNotThroughALink() throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:duroc:" + data)) {
      run(
          connection,
          "a = LOAD 'open.csv' AS (word:chararray); STORE a INTO 'typed' USING PigStorage(',', '-schema')");
      assertThat(run(connection, "b = LOAD 'typed'; DESCRIBE b"))
          .containsExactly("b: {word: chararray}");
    }
    Path schema = data.resolve("typed/.pig_schema");
    Files.createSymbolicLink(schema, Files.move(schema, outside.resolve(".pig_schema")));
    assertForbidden("b = LOAD 'typed'; DESCRIBE b");
  }

  @Test
  void seesAndUsesWhatIsInside() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duroc:" + data)) {
      assertThat(rows(connection.getMetaData().getTables(null, null, null, null), "TABLE_NAME"))
          .containsExactly("open");
      assertThat(run(connection, "ls")).noneMatch(line -> line.matches(".*(hidden|door|linked).*"));
      run(
          connection,
          "REGISTER piggybank.jar; SET job.name 'x'; a = LOAD 'shortcut'; STORE a INTO 'copy'");
      assertThat(run(connection, "cat copy")).containsExactly("word", "open");
      assertThat(failure(connection, "rmf .").getMessage()).contains("not deleted");
    }
  }

  @Test
  void withNoDirectoryThereAreNoFiles() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duroc:")) {
      assertThat(run(connection, "SELECT 1 + 1")).containsExactly("2");
      assertThat(failure(connection, "cat pom.xml").getSQLState()).isEqualTo("42501");
    }
  }

  @Test
  void trustLiftsBothLimitsAndThePropertyHasTheLastWord() throws SQLException {
    String url = "jdbc:duroc:" + data + ";trusted=true";
    try (Connection connection = DriverManager.getConnection(url)) {
      assertThat(run(connection, "SELECT word FROM linked")).containsExactly("private");
      assertThat(run(connection, "sh echo ran")).containsExactly("ran");
    }
    Properties confined = new Properties();
    confined.setProperty("trusted", "false");
    try (Connection connection = DriverManager.getConnection(url, confined)) {
      assertThat(failure(connection, "sh echo ran").getSQLState()).isEqualTo("42501");
    }
  }

  private void assertForbidden(String text) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duroc:" + data)) {
      SQLException refusal = failure(connection, text.replace("OUTSIDE", outside.toString()));
      assertThat(refusal.getSQLState()).as(refusal.getMessage()).isEqualTo("42501");
    }
  }
}
