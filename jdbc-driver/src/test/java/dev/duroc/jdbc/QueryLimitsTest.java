package dev.duroc.jdbc;

import static dev.duroc.jdbc.Queries.failure;
import static dev.duroc.jdbc.Queries.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Short queries that grow exponentially are refused, while small ones of each kind run. */
class QueryLimitsTest {
  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duroc:");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CASE %s WHEN 0 THEN 0 WHEN 1 THEN 1 END",
        "(%s BETWEEN 1 AND 2)::int",
        "(%s IN (1, n))::int",
        "(%s IS DISTINCT FROM 2)::int",
        "((%s, 1) < (2, 2))::int",
        "(%s::text LIKE ANY (ARRAY['1', '2']))::int"
      })
  void operandsThatAreRepeated(String form) throws SQLException {
    assertThat(run(connection, nested(form, 3))).containsExactly("1");
    assertRefused(nested(form, 40), "terms");
  }

  @Test
  void withQueriesThatDouble() throws SQLException {
    String step = "SELECT n FROM c%1$d UNION SELECT n FROM c%1$d";
    assertThat(run(connection, chain(step, 8))).containsExactly("1");
    assertRefused(chain(step, 40), "operators");
  }

  @Test
  void starsThatDouble() throws SQLException {
    String step = "SELECT * FROM c%1$d a, c%1$d b";
    assertThat(run(connection, chain(step, 4))).containsExactly("1");
    assertRefused(chain(step, 40), "columns");
  }

  @Test
  void viewsThatDouble() throws SQLException {
    String view = "CREATE TEMP VIEW v%d AS SELECT n FROM v%2$d UNION SELECT n FROM v%2$d";
    run(connection, "CREATE TEMP VIEW v0 AS SELECT 1 AS n");
    for (int i = 1; i < 9; i++) {
      run(connection, view.formatted(i, i - 1));
    }
    assertRefused(view.formatted(9, 8), "references to views");
  }

  private void assertRefused(String sql, String what) {
    SQLException refusal = failure(connection, sql);
    assertThat(refusal.getMessage()).startsWith("the query has too many " + what);
    assertThat(refusal.getSQLState()).isEqualTo("54000");
  }

  private static String nested(String form, int depth) {
    String value = "n";
    for (int i = 0; i < depth; i++) {
      value = form.formatted(value);
    }
    return "SELECT " + value + " FROM (VALUES (1)) t (n)";
  }

  private static String chain(String step, int length) {
    return IntStream.range(0, length)
        .mapToObj(i -> ", c" + (i + 1) + " AS (" + step.formatted(i) + ")")
        .collect(joining("", "WITH c0 AS (SELECT 1 AS n)", " SELECT count(*) FROM c" + length));
  }
}
