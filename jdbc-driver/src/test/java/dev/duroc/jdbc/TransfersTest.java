package dev.duroc.jdbc;

import static dev.duroc.jdbc.Queries.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Four processes move money between two tables while two add it up, and writers are killed at
 * random. {@code -Dseconds} says for how long.
 */
@Tag("slow")
class TransfersTest {
  private static final Duration DURATION = Duration.ofSeconds(Integer.getInteger("seconds", 20));
  private static final String TOTAL =
      "SELECT (SELECT SUM(amount) FROM checking) + (SELECT SUM(amount) FROM savings)";

  @TempDir Path data;

  @Test
  void theTotalNeverChanges() throws Exception {
    List<Process> readers = new ArrayList<>();
    List<Process> writers = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duroc:" + data)) {
      run(connection, "CREATE TABLE checking (id INT PRIMARY KEY, amount INT)");
      run(connection, "INSERT INTO checking VALUES (1, 500), (2, 500)");
      run(connection, "CREATE TABLE savings (id SERIAL PRIMARY KEY, amount INT)");
      run(connection, "INSERT INTO savings (amount) VALUES (0)");
      for (int i = 0; i < 6; i++) {
        (i < 2 ? readers : writers).add(start(i < 2 ? Reader.class : Writer.class));
      }
      for (Process process : Iterables.concat(readers, writers)) {
        awaitFirstRound(process);
      }

      Random random = new Random(1);
      int kills = 0;
      for (Instant end = Instant.now().plus(DURATION); Instant.now().isBefore(end); kills++) {
        Thread.sleep(random.nextInt(2000));
        Process victim = writers.remove(random.nextInt(writers.size()));
        assertThat(victim.isAlive()).as("a writer has met no error").isTrue();
        victim.destroyForcibly().waitFor();
        writers.add(start(Writer.class));
        awaitFirstRound(Iterables.getLast(writers));
      }
      assertThat(Iterables.concat(readers, writers))
          .as("no process has failed")
          .allMatch(Process::isAlive);
      assertThat(run(connection, TOTAL)).containsExactly("1000");
      int transfers = Integer.parseInt(run(connection, "SELECT COUNT(*) - 1 FROM savings").get(0));
      assertThat(transfers).isGreaterThanOrEqualTo(4 + kills);
      System.out.println(transfers + " transfers, " + kills + " kills");
    } finally {
      for (Process process : Iterables.concat(readers, writers)) {
        process.destroyForcibly().waitFor();
      }
    }
  }

  /** Makes transfers until it is killed. */
  static final class Writer {
    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection(arguments[0])) {
        connection.setAutoCommit(false);
        for (int round = 0; ; round++) {
          int amount = round % 7 - 3;
          run(
              connection,
              "UPDATE checking SET amount = amount - ("
                  + amount
                  + ") WHERE id = "
                  + (1 + round % 2));
          run(connection, "INSERT INTO savings (amount) VALUES (" + amount + ")");
          connection.commit();
          reportFirst(round);
        }
      }
    }

    private Writer() {}
  }

  /** Adds up the money, and ends if any is missing. */
  static final class Reader {
    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection(arguments[0])) {
        for (int round = 0; ; round++) {
          assertThat(run(connection, TOTAL)).containsExactly("1000");
          reportFirst(round);
        }
      }
    }

    private Reader() {}
  }

  private static void reportFirst(int round) {
    if (round == 0) {
      System.out.println("running");
    }
  }

  private static void awaitFirstRound(Process process) throws IOException {
    assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("running");
  }

  private Process start(Class<?> program) throws IOException {
    return TwoProcessesTest.java(program.getName(), "jdbc:duroc:" + data);
  }
}
