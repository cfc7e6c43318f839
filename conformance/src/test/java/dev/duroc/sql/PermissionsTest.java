package dev.duroc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The modes of the files that statements write. */
class PermissionsTest {
  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (3)",
        "UPDATE t SET n = 3",
        "DELETE FROM t WHERE n = 1",
        "INSERT OVERWRITE TABLE t SELECT 3",
        "ALTER TABLE t ADD m INT",
        "CREATE OR REPLACE TABLE t AS SELECT 3 AS n"
      })
  void aPrivateTableStaysPrivate(String statement) throws IOException {
    run("CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2);");
    setMode(parts().get(0), "rw-------");
    run(statement);
    assertThat(parts()).extracting(PermissionsTest::mode).containsOnly("rw-------");
  }

  @Test
  void aFileAddedToAUsersFolderIsNoMoreOpenThanTheirs() throws IOException {
    Files.createDirectory(data.resolve("t"));
    setMode(Files.writeString(data.resolve("t/jan.csv"), "n\n1\n"), "rw-r-----");
    run("CREATE EXTERNAL TABLE mine (n INT) LOCATION 't'; INSERT INTO mine VALUES (2);");
    assertThat(parts()).extracting(PermissionsTest::mode).containsExactly("rw-r-----");
  }

  @Test
  void allWhoMayWriteInAFolderMayTakeItsLock() throws IOException {
    setMode(data, "rwxrwx---");
    run("CREATE TABLE t (n INT)");
    assertThat(mode(data.resolve(".duroc-lock"))).startsWith("rw-rw-");
  }

  private void run(String text) {
    assertThat(Outcome.of(data, "run", "-e", text)).isEqualTo(new Outcome(0, "", ""));
  }

  private List<Path> parts() throws IOException {
    try (Stream<Path> files = Files.list(data.resolve("t"))) {
      return files.filter(file -> file.getFileName().toString().startsWith("part-")).toList();
    }
  }

  private static void setMode(Path file, String mode) throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
