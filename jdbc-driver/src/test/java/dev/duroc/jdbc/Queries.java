package dev.duroc.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs statements, and reads their rows as text with {@code |} between the values. */
final class Queries {
  private Queries() {}

  static List<String> run(Connection connection, String text) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(text) ? rows(statement.getResultSet()) : List.of();
    }
  }

  /** The given columns of every row, or all columns if none is given. */
  static List<String> rows(ResultSet result, String... columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    int width = columns.length > 0 ? columns.length : result.getMetaData().getColumnCount();
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int i = 0; i < width; i++) {
        values.add(columns.length > 0 ? result.getString(columns[i]) : result.getString(i + 1));
      }
      rows.add(String.join("|", values));
    }
    return rows;
  }

  static SQLException failure(Connection connection, String text) {
    SQLException failure = catchThrowableOfType(SQLException.class, () -> run(connection, text));
    assertThat((Throwable) failure).as(text).isNotNull();
    return failure;
  }
}
