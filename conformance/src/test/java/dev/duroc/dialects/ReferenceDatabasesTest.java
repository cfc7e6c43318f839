package dev.duroc.dialects;

import static dev.duroc.dialects.Databases.answer;
import static dev.duroc.dialects.Databases.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.generator.RandomDialectQueries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs MariaDB, SQLite and H2. With {@code -Drewrite} it first records what they answer. */
@Tag("slow")
class ReferenceDatabasesTest {
  private static final int QUERIES = Integer.getInteger("queries", 2000);
  private static final long SEED = Long.getLong("seed", 1);
  private static final String ARROW = " ⟹ ";

  /** Before an answer that is from a manual, and that H2 does not give. */
  private static final String MANUAL_ONLY = " ⇢ ";

  @Test
  void mariaDbGivesTheRecordedAnswersAndDurocsToRandomQueries(@TempDir Path directory)
      throws IOException, SQLException {
    try (MariaDbServer server = new MariaDbServer(directory);
        Connection mariaDb = Databases.withTables(server.connect())) {
      checkLines("mysql", line -> query(line) + ARROW + recorded(answer(mariaDb, query(line))));
      compareRandomQueries("mysql", mariaDb);
    }
  }

  @Test
  void sqliteGivesTheRecordedAnswersAndDurocsToRandomQueries() throws IOException, SQLException {
    try (Connection sqlite = Databases.sqlite()) {
      checkLines("sqlite", line -> query(line) + ARROW + recorded(answer(sqlite, query(line))));
      compareRandomQueries("sqlite", sqlite);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"oracle", "sqlserver"})
  void h2AgreesWithTheManualsWhereItIsSaidTo(String dialect) throws IOException, SQLException {
    try (Connection h2 = Databases.h2(dialect)) {
      checkLines(
          dialect,
          line -> {
            String fromManual = line.substring((query(line) + ARROW).length());
            return query(line)
                + (recorded(answer(h2, query(line))).equals(fromManual) ? ARROW : MANUAL_ONLY)
                + fromManual;
          });
    }
  }

  private static void checkLines(String dialect, UnaryOperator<String> reference)
      throws IOException {
    Path file = Databases.DIRECTORY.resolve(dialect + ".txt");
    List<String> answered = Files.readAllLines(file).stream().map(reference).toList();
    if (Boolean.getBoolean("rewrite")) {
      Files.write(file, answered);
    }
    assertThat(Files.readAllLines(file)).isNotEmpty().isEqualTo(answered);
  }

  private static void compareRandomQueries(String dialect, Connection reference)
      throws IOException, SQLException {
    RandomDialectQueries generator = new RandomDialectQueries(Databases.DIRECTORY, dialect);
    List<String> differences = new ArrayList<>();
    try (Connection duroc = Databases.duroc(dialect)) {
      for (int index = 0; index < QUERIES; index++) {
        String query = generator.query(SEED, index);
        String expected = answer(reference, query);
        String actual = answer(duroc, query);
        if (!expected.equals(actual)) {
          differences.add(query + "\n  " + dialect + ": " + expected + "\n  Duroc: " + actual);
        }
      }
    }
    differences.sort(Comparator.comparingInt(String::length));
    assertThat(String.join("\n", differences))
        .as("%d differences, with seed %d", differences.size(), SEED)
        .isEmpty();
  }

  private static String query(String line) {
    return line.split(ARROW + "|" + MANUAL_ONLY, 2)[0];
  }
}
