package dev.duroc.sql;

import static dev.duroc.sql.RecordedAnswers.ARROW;
import static java.math.RoundingMode.HALF_EVEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.jdbc.Driver;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the lines of {@code src/test/sql/queries}, whose README says what they hold. */
class QueriesTest {
  private static final Path DIRECTORY = Path.of("src/test/sql/queries");

  @ParameterizedTest
  @ValueSource(strings = {"written.txt", "names-and-places.txt", "subqueries.txt", "growth.txt"})
  void queriesGivePostgresqlsAnswers(String file, @TempDir Path data)
      throws IOException, SQLException {
    copyTables(DIRECTORY.resolve("tables"), data);
    copyTables(Path.of("src/test/conformance/sql/shop"), data);
    List<String> lines = Files.readAllLines(DIRECTORY.resolve(file));
    List<String> differences = new ArrayList<>();
    try (Connection connection = new Driver().connect("jdbc:duroc:" + data, new Properties())) {
      for (String line : lines) {
        String actual = answer(connection, line.substring(0, line.indexOf(ARROW)));
        if (!RecordedAnswers.match(line, actual)) {
          differences.add(line + " but Duroc gives " + actual);
        }
      }
    }
    assertThat(lines).isNotEmpty();
    assertThat(String.join("\n", differences)).isEmpty();
  }

  private static void copyTables(Path from, Path to) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(from, "*.{csv,sql}")) {
      for (Path file : files) {
        Files.write(
            to.resolve(file.getFileName()),
            Files.readAllBytes(file),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      }
    }
  }

  private static String answer(Connection connection, String query) {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("|", "[", "]");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(cell(result.getString(column)));
        }
        rows.add(row.toString());
      }
    } catch (SQLException e) {
      return RecordedAnswers.of(e);
    }
    if (!query.matches(".*ORDER BY [^()]*")) {
      Collections.sort(rows);
    }
    return rows.isEmpty() ? "none" : String.join(" ", rows);
  }

  private static String cell(String text) {
    if (text == null || !text.matches("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?")) {
      return text == null ? "NULL" : text;
    }
    return new BigDecimal(text, new MathContext(9, HALF_EVEN)).stripTrailingZeros().toPlainString();
  }
}
