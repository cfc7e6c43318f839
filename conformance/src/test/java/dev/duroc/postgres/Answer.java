package dev.duroc.postgres;

import com.google.common.base.Throwables;
import com.google.common.collect.HashMultiset;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * What a database makes of a query.
 *
 * @param sqlState that of the error, or empty if there was none
 * @param rows the rows, or the error's message
 */
record Answer(String sqlState, List<String> rows) {
  private static final int ORIGIN_FRAMES = 8;

  static Answer of(Connection connection, String query, boolean ordered) {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(60);
      try (ResultSet result = statement.executeQuery(query)) {
        while (result.next()) {
          rows.add(row(result));
        }
      }
    } catch (SQLException e) {
      Throwable root = Throwables.getRootCause(e);
      String origin =
          root instanceof SQLException
              ? ""
              : " " + Stream.of(root.getStackTrace()).limit(ORIGIN_FRAMES).toList();
      return new Answer(
          Objects.requireNonNullElse(e.getSQLState(), "XX000"),
          List.of(StringUtils.substringBefore(String.valueOf(root.getMessage()), "\n") + origin));
    }
    if (!ordered) {
      Collections.sort(rows);
    }
    return new Answer("", rows);
  }

  private static String row(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    StringJoiner row = new StringJoiner("|", "[", "]");
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      String text = result.getString(column);
      if (text == null) {
        row.add("∅");
      } else {
        // PostgreSQL's driver gives a boolean as t or f.
        boolean isBoolean = columns.getColumnType(column) == Types.BIT;
        row.add(isBoolean ? String.valueOf(result.getBoolean(column)) : text);
      }
    }
    return row.toString();
  }

  /** Whether two answers are equal, but for the order of rows in which -0 ties with 0. */
  boolean isSameAs(Answer other) {
    return sqlState.equals(other.sqlState)
        && HashMultiset.create(rows).equals(HashMultiset.create(other.rows))
        && withoutNegativeZeros().equals(other.withoutNegativeZeros());
  }

  private List<String> withoutNegativeZeros() {
    return rows.stream().map(row -> row.replaceAll("(?<=[\\[|])-0(?=[]|])", "0")).toList();
  }

  boolean failed() {
    return !sqlState.isEmpty();
  }

  /** Whether a value made the query fail, and not its form. */
  boolean isDataException() {
    return sqlState.startsWith("22") || sqlState.startsWith("21");
  }

  boolean isRefusal() {
    return sqlState.equals("42P99");
  }

  boolean isInternalError() {
    return sqlState.startsWith("XX");
  }

  @Override
  public String toString() {
    return StringUtils.abbreviate((sqlState + " " + String.join(" ", rows)).strip(), 1200);
  }
}
