package dev.duroc.sql;

import static dev.duroc.sql.RecordedAnswers.ARROW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.jdbc.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the lines of {@code src/test/sql/expressions}, whose README says what they hold. */
class ExpressionsTest {
  private static final Path DIRECTORY = Path.of("src/test/sql/expressions");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "numbers.txt",
        "logic.txt",
        "text.txt",
        "dates.txt",
        "times.txt",
        "new-york.txt",
        "arrays.txt",
        "patterns.txt",
        "json.txt",
        "bytes.txt",
        "dialects.txt"
      })
  void expressionsGiveTheRecordedAnswers(String file) throws IOException, SQLException {
    List<String> lines = Files.readAllLines(DIRECTORY.resolve(file));
    List<String> differences = new ArrayList<>();
    try (Connection connection = new Driver().connect("jdbc:duroc:", new Properties())) {
      String zone = file.equals("new-york.txt") ? "America/New_York" : "UTC";
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET TIME ZONE '" + zone + "'");
      }
      for (String line : lines) {
        String expression = StringUtils.substringBefore(line, ARROW);
        // An array has no cast to text, but the driver gives it as text.
        String actual =
            answer(
                connection, file.equals("arrays.txt") ? expression : "(" + expression + ")::text");
        if (!RecordedAnswers.match(line, actual)) {
          differences.add(line + " but Duroc gives " + actual);
        }
      }
    }
    assertThat(lines).isNotEmpty();
    assertThat(String.join("\n", differences)).isEmpty();
  }

  @Test
  void xpathReadsNoFileThatItsXmlNames(@TempDir Path folder) throws IOException, SQLException {
    Path text = Files.writeString(folder.resolve("note.txt"), "private");
    Path dtd = Files.writeString(folder.resolve("a.dtd"), "<!ENTITY e 'private'>");
    String call = "XPATH_STRING('<!DOCTYPE a %s><a>&e;</a>', 'a')";
    try (Connection connection = new Driver().connect("jdbc:duroc:", new Properties())) {
      for (String entity :
          List.of(
              "[<!ENTITY e SYSTEM \"" + text.toUri() + "\">]",
              "[<!ENTITY % p SYSTEM \"" + dtd.toUri() + "\"> %p;]")) {
        assertThat(answer(connection, call.formatted(entity)))
            .startsWith("error")
            .contains("those are never read");
      }
      assertThat(answer(connection, call.formatted("SYSTEM \"" + dtd.toUri() + "\"")))
          .isEqualTo("[]");
    }
  }

  private static String answer(Connection connection, String expression) {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + expression)) {
      assertThat(row.next()).isTrue();
      return row.getString(1) == null ? "NULL" : "[" + row.getString(1) + "]";
    } catch (SQLException e) {
      return RecordedAnswers.of(e);
    }
  }
}
