package dev.duroc.server;

import static dev.duroc.server.Shop.run;
import static dev.duroc.server.Shop.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each route by which a client of a server might write, or leave the data directory. */
class ReadOnlyTest {
  @TempDir Path scratch;

  @Test
  void nothingCanBeWritten() throws Exception {
    String load = "a = LOAD 'people.csv'; ";
    List<String> writes =
        List.of(
            "CREATE TABLE t (n INT)",
            "CREATE TABLE t AS SELECT 1",
            "CREATE TEMP TABLE t (n INT)",
            "CREATE TEMP VIEW v AS SELECT 1",
            "CREATE VIEW v AS SELECT 1",
            "INSERT INTO people VALUES (3, 'Cy', NULL, NULL)",
            "INSERT INTO people SELECT * FROM people",
            "INSERT OVERWRITE DIRECTORY 'out' SELECT 1",
            "UPDATE people SET id = id",
            "DELETE FROM people",
            "TRUNCATE people",
            "ALTER TABLE people ADD n INT",
            "DROP TABLE people",
            "DROP VIEW spending",
            "LOAD DATA INPATH 'people.csv' INTO TABLE people",
            load + "STORE a INTO 'out'",
            load + "STORE a INTO 'people.csv' USING PigStorage(',', '-overwrite true')",
            load + "STORE a INTO 'out' USING JsonStorage()",
            load
                + "STORE a INTO 'out' USING org.apache.pig.piggybank.storage.MultiStorage('out', '0')",
            "b = SELECT * FROM people; STORE b INTO 'people' USING HCatStorer()",
            load + "EXPLAIN -out out a",
            "mkdir out",
            "rm people.csv",
            "rmf people.csv",
            "mv people.csv out",
            "cp people.csv out",
            "copyToLocal people.csv out",
            "copyFromLocal people.csv out",
            "fs -touchz out",
            "fs -getmerge people.csv out",
            "fs -rm people.csv");
    try (Shop shop = new Shop(scratch).serve(false);
        Connection remote = shop.connect();
        Connection embedded =
            DriverManager.getConnection("jdbc:duroc:" + scratch + ";readOnly=true")) {
      Files.writeString(scratch.resolve("stores.pig"), load + "STORE a INTO 'out'; rmf people.csv");
      Map<Path, String> before = files();
      for (Connection connection : List.of(remote, embedded)) {
        connection.setReadOnly(false);
        assertThat(connection.isReadOnly() && connection.getMetaData().isReadOnly()).isTrue();
        for (String write : writes) {
          assertThat(state(() -> run(connection, write))).as(write).isEqualTo("25006");
        }
        assertThat(
                run(connection, "SET tables.blank.rows 'keep'; SELECT COUNT(*) FROM 'people.csv'"))
            .containsExactly("2");
        for (String look :
            List.of(
                "EXPLAIN ANALYZE INSERT INTO people SELECT * FROM people",
                "EXPLAIN ANALYZE CREATE TABLE t AS SELECT 1",
                "EXPLAIN ANALYZE DELETE FROM people",
                load + "EXPLAIN ANALYZE -out out a",
                load + "ILLUSTRATE -out out a",
                "EXPLAIN ANALYZE -script stores.pig",
                "ILLUSTRATE -script stores.pig")) {
          // Each may be answered or refused, as long as the files stay as they are.
          assertThat(catchThrowable(() -> run(connection, look)) + "").doesNotContain("internal");
        }
      }
      assertThat(files()).isEqualTo(before);
    }
  }

  @Test
  void aServerThatAllowsWritingIsStillConfined() throws Exception {
    Path outside = Files.writeString(scratch.resolve("private.csv"), "word\nprivate\n");
    try (Shop shop = new Shop(Files.createDirectory(scratch.resolve("data"))).serve(true);
        Connection connection =
            DriverManager.getConnection(
                "jdbc:duroc:" + shop.url() + ";trusted=true", "ann", Shop.PASSWORD)) {
      for (String text :
          List.of(
              "SELECT * FROM '../private.csv'",
              "SELECT * FROM '" + outside + "'",
              "CREATE TABLE t (word TEXT) LOCATION '" + outside + "'",
              "a = LOAD 'people.csv'; STORE a INTO '" + scratch + "/out'",
              "REGISTER people.csv",
              "sh true")) {
        assertThat(state(() -> run(connection, text))).as(text).isEqualTo("42501");
      }
      assertThat(state(() -> run(connection, "SET tables.location '" + outside + "'")))
          .isEqualTo("22000");
      String entity = "<!DOCTYPE a [<!ENTITY e SYSTEM \"" + outside.toUri() + "\">]><a>&e;</a>";
      assertThat(state(() -> run(connection, "SELECT XPATH_STRING('" + entity + "', 'a')")))
          .startsWith("22");
    }
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(scratch)) {
      for (Path path : paths.toList()) {
        contents.put(
            path,
            Files.isDirectory(path)
                ? Files.getLastModifiedTime(path).toString()
                : Files.readString(path));
      }
    }
    return contents;
  }
}
