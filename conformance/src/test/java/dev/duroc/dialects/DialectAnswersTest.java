package dev.duroc.dialects;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks Duroc against the answers in {@code src/test/sql/dialects}, whose README says where they
 * are from.
 */
class DialectAnswersTest {
  @ParameterizedTest
  @ValueSource(strings = {"mysql", "sqlite", "oracle", "sqlserver", "hive"})
  void queriesGiveTheirSystemsAnswers(String dialect) throws IOException, SQLException {
    List<String> lines = Files.readAllLines(Databases.DIRECTORY.resolve(dialect + ".txt"));
    List<String> differences = new ArrayList<>();
    try (Connection duroc = Databases.duroc(dialect)) {
      for (String line : lines) {
        String[] parts = line.split(" [⟹⇢] ", 2);
        String answer = Databases.answer(duroc, parts[0]);
        if (!Databases.recorded(answer).equals(parts[1])) {
          differences.add(line + "\n  but Duroc gives " + answer);
        }
      }
    }
    assertThat(lines).isNotEmpty();
    assertThat(String.join("\n", differences)).isEmpty();
  }
}
