package dev.duroc.dialects;

import dev.duroc.jdbc.Driver;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;

/**
 * Connections that hold the tables of {@code src/test/sql/dialects}, and the answers that they
 * give.
 */
final class Databases {
  static final Path DIRECTORY = Path.of("src/test/sql/dialects");
  static final String ERROR = "error";

  private Databases() {}

  /** The tables are created in the default dialect, so that they have the same types in all. */
  static Connection duroc(String dialect) throws IOException, SQLException {
    Connection connection = withTables(new Driver().connect("jdbc:duroc:", new Properties()));
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET dialect '" + dialect + "'");
    }
    return connection;
  }

  static Connection sqlite() throws IOException, SQLException {
    return withTables(DriverManager.getConnection("jdbc:sqlite::memory:"));
  }

  static Connection h2(String dialect) throws IOException, SQLException {
    String mode =
        dialect.equals("oracle")
            ? "Oracle;DEFAULT_NULL_ORDERING=HIGH"
            : "MSSQLServer;IGNORECASE=TRUE;CASE_INSENSITIVE_IDENTIFIERS=TRUE";
    return withTables(DriverManager.getConnection("jdbc:h2:mem:;MODE=" + mode));
  }

  static Connection withTables(Connection connection) throws IOException, SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : Files.readAllLines(DIRECTORY.resolve("tables.sql"))) {
        statement.execute(sql);
      }
    }
    return connection;
  }

  /** The rows of a query, or {@link #ERROR} and the message. */
  static String answer(Connection connection, String query) {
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
      return ERROR + " " + e.getSQLState() + ": " + e.getMessage().replace('\n', ' ');
    }
    if (!query
        .replaceAll("\\((?:[^()]|\\([^()]*\\))*\\)", "")
        .matches(".*(ORDER|SORT|CLUSTER) BY .*")) {
      Collections.sort(rows);
    }
    return rows.isEmpty() ? "none" : String.join(" ", rows);
  }

  /** An answer as it is recorded. Each system words its errors in its own way. */
  static String recorded(String answer) {
    return answer.startsWith(ERROR + " ") && !answer.startsWith(ERROR + " XX") ? ERROR : answer;
  }

  private static String cell(String text) {
    if (text == null || !text.matches("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?")) {
      return text == null ? "NULL" : text;
    }
    return new BigDecimal(text, new MathContext(12, RoundingMode.HALF_EVEN))
        .stripTrailingZeros()
        .toPlainString();
  }
}
