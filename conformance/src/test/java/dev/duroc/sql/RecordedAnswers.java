package dev.duroc.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** How {@code src/test/sql/queries} and {@code expressions} write an error, and match an answer. */
final class RecordedAnswers {
  static final String ARROW = " ⟹ ";

  private RecordedAnswers() {}

  static String of(SQLException error) {
    return "error " + error.getSQLState() + ": " + error.getMessage().replace('\n', ' ');
  }

  /**
   * Whether Duroc's answer is the one on a line. An error must have the recorded SQLSTATE, or the
   * general 22000 for one of class 22, unless {@code other-sqlstates.txt} gives it another.
   */
  static boolean match(String line, String actual) throws IOException {
    String recorded = StringUtils.substringAfter(line, ARROW);
    if (!recorded.startsWith("error ")) {
      return recorded.equals(actual);
    }
    String input = StringUtils.substringBefore(line, ARROW) + ARROW;
    String answer = input + StringUtils.substringBefore(actual, ": ");
    List<String> exceptions = Files.readAllLines(Path.of("src/test/sql/other-sqlstates.txt"));
    if (exceptions.stream().anyMatch(exception -> exception.startsWith(input))) {
      return exceptions.contains(answer);
    }
    return answer.equals(line)
        || (recorded.startsWith("error 22") && answer.endsWith("error 22000"));
  }
}
