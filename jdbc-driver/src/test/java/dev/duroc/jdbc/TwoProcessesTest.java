package dev.duroc.jdbc;

import static dev.duroc.jdbc.Queries.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes that write to one data directory while this one reads it. */
class TwoProcessesTest {
  private static final int ROUNDS = 25;

  @TempDir Path data;

  /** Each round adds two rows that cancel out, rewrites a table, and creates another. */
  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0])) {
      for (int round = 0; round < Integer.parseInt(arguments[2]); round++) {
        run(connection, "INSERT INTO t (n) VALUES (1), (-1)");
        run(connection, "UPDATE t SET n = -n");
        run(connection, "CREATE TABLE " + arguments[1] + round + " (n INT)");
      }
    }
  }

  @Test
  void writersTakeTurnsAndReadersSeeWholeWrites() throws Exception {
    try (Connection reader = start()) {
      Process first = writer("a", ROUNDS);
      Process second = writer("b", ROUNDS);
      try {
        while (first.isAlive() || second.isAlive()) {
          requireWhole(reader);
        }
        assertThat(List.of(first.exitValue(), second.exitValue())).containsOnly(0);
      } finally {
        first.destroyForcibly();
        second.destroyForcibly();
      }
      assertThat(run(reader, "SELECT COUNT(DISTINCT id) FROM t")).containsExactly("" + 4 * ROUNDS);
      assertThat(run(reader, "SHOW TABLES")).hasSize(1 + 2 * ROUNDS);
    }
  }

  @Test
  void aWriterThatIsKilledLosesNothingAndHoldsNoLock() throws Exception {
    try (Connection reader = start()) {
      Process writer = writer("a", Integer.MAX_VALUE);
      try {
        while (writer.isAlive() && requireWhole(reader) < ROUNDS) {
          Thread.onSpinWait();
        }
      } finally {
        writer.destroyForcibly().waitFor();
      }
      int left = requireWhole(reader);
      assertThat(left).isGreaterThanOrEqualTo(ROUNDS);
      run(reader, "INSERT INTO t (n) VALUES (0)");
      assertThat(requireWhole(reader)).isEqualTo(left + 1);
      assertThat(data.resolve("t").toFile().list())
          .hasSize(3)
          .noneMatch(name -> name.startsWith(".duroc-tx"));
    }
  }

  @Test
  void aTemporaryTableOutlivesOtherSessionsButNotItsProcess(@TempDir Path temporary)
      throws Exception {
    String flag = "-Djava.io.tmpdir=" + temporary;
    Process owner = java(flag, TemporaryTable.class.getName());
    try {
      assertThat(owner.inputReader(UTF_8).readLine()).isEqualTo("created");
      String[] files = temporary.toFile().list();
      assertThat(files).isNotEmpty();
      runToItsEnd(java(flag, TemporaryTable.class.getName()));
      assertThat(temporary.toFile().list()).containsExactlyInAnyOrder(files);
    } finally {
      owner.destroyForcibly().waitFor();
    }
    runToItsEnd(java(flag, TemporaryTable.class.getName()));
    assertThat(temporary).isEmptyDirectory();
  }

  /** Keeps a temporary table until its input ends. */
  static final class TemporaryTable {
    public static void main(String[] arguments) throws IOException, SQLException {
      try (Connection connection = DriverManager.getConnection("jdbc:duroc:")) {
        run(connection, "CREATE TEMP TABLE secrets AS SELECT 1 AS n");
        System.out.println("created");
        System.in.readAllBytes();
      }
    }

    private TemporaryTable() {}
  }

  private static void runToItsEnd(Process process) throws IOException, InterruptedException {
    process.getOutputStream().close();
    assertThat(process.waitFor()).isZero();
  }

  /** Checks that the rows cancel out and that none is missing or doubled, and counts them. */
  private static int requireWhole(Connection reader) throws SQLException {
    String row =
        run(reader, "SELECT COUNT(*), COALESCE(MAX(id), 0), COALESCE(SUM(n), 0) FROM t").get(0);
    assertThat(row).matches("(\\d+)\\|\\1\\|0");
    return Integer.parseInt(row.substring(0, row.indexOf('|')));
  }

  private Connection start() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:duroc:" + data);
    run(connection, "CREATE TABLE t (id SERIAL PRIMARY KEY, n INT)");
    return connection;
  }

  private Process writer(String prefix, int rounds) throws IOException {
    return java(
        TwoProcessesTest.class.getName(), "jdbc:duroc:" + data, prefix, String.valueOf(rounds));
  }

  static Process java(String... arguments) throws IOException {
    List<String> command =
        Lists.newArrayList(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }
}
