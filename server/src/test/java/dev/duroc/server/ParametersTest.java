package dev.duroc.server;

import static dev.duroc.server.Shop.rows;
import static dev.duroc.server.Shop.state;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The types of parameters. The expected values are those of pgjdbc on PostgreSQL 15. */
class ParametersTest extends OnBothRoutes {
  private static final String PEOPLE = "SELECT id FROM people WHERE ";

  @Test
  void aNumberHasTheTypeOfItsSetter() throws SQLException {
    assertThat(query("SELECT 7 / ?", 2)).containsExactly("3");
    assertThat(query("SELECT sum(id) / ? FROM people", 2.0)).containsExactly("1.5");
    assertThat(query("SELECT 2147483647 + ?", 1L)).containsExactly("2147483648");
    assertThat(query("SELECT greatest(?, ?)", 10, 9)).containsExactly("10");
    assertThat(query("SELECT ? < ?", 9, 10)).containsExactly("true");
    assertThat(query("SELECT x FROM (VALUES (?), (?)) v (x) ORDER BY x", 10, 9))
        .containsExactly("9", "10");
    assertThat(
            query(
                "SELECT CASE WHEN id > 0 THEN ? ELSE 1::decimal(6, 2) END FROM people WHERE id = 1",
                new BigDecimal("0.005")))
        .containsExactly("0.005");
    assertThat(query("SELECT id FROM people ORDER BY ?, id DESC", 1)).containsExactly("2", "1");
  }

  @Test
  void otherValuesHaveTheirsToo() throws SQLException {
    assertThat(query("SELECT ? + 1", LocalDate.of(2024, 1, 31))).containsExactly("2024-02-01");
    assertThat(query("SELECT length(?)", new byte[] {0, -1})).containsExactly("2");
    assertThat(query("SELECT NOT ?", true)).containsExactly("false");
    assertThat(query("SELECT * FROM unnest(?)", (Object) new String[] {"a:b", null, "\"{"}))
        .containsExactly("a:b", "null", "\"{");
    assertThat(query(PEOPLE + "id = ANY (?)", new int[] {2, 3})).containsExactly("2");
    assertThat(query(PEOPLE + "id = ANY (?)", connection.createArrayOf("int8", new Long[] {1L})))
        .containsExactly("1");
  }

  @Test
  void theQueryInfersTheTypeOfAString() throws SQLException {
    assertThat(query("SELECT 7 / ?", "2")).containsExactly("3");
    assertThat(query("SELECT substr('abcd', ?)", "2")).containsExactly("bcd");
    assertThat(query("SELECT count(*) FROM generate_series(1, ?)", "3")).containsExactly("3");
    assertThat(query(PEOPLE + "id = ANY (?)", "{2,3}")).containsExactly("2");
    assertThat(query(PEOPLE + "born = ?", Date.valueOf("1990-02-28"))).containsExactly("1");
    assertThat(query(PEOPLE + "born = ?", Timestamp.valueOf("1990-02-28 10:00:00")))
        .containsExactly("1");
    assertThat(query("SELECT ?", "BIGINT:1")).containsExactly("BIGINT:1");
  }

  @Test
  void countsMayBeParameters() throws SQLException {
    String series = "SELECT n FROM generate_series(1, ?) g (n) ORDER BY n ";
    assertThat(query(series + "LIMIT ? OFFSET ? - 1", 5, 2L, 3)).containsExactly("3", "4");
    assertThat(query(series + "LIMIT ?", 5, 2.5)).containsExactly("1", "2");
    assertThat(query(series + "LIMIT ?", 2, null)).containsExactly("1", "2");
    assertThat(query("SELECT ntile(?) OVER (ORDER BY id) FROM people", 2))
        .containsExactly("1", "2");
  }

  @Test
  void numberedParametersRepeatAndTwoMarksAreAnOperator() throws SQLException {
    assertThat(query("SELECT $2 / $1, $1", 2.0, 7)).containsExactly("3.5|2");
    assertThat(query("SELECT $2", "unused", 7)).containsExactly("7");
    assertThat(query("SELECT '{\"a\": 1}'::jsonb ?? ?", "a")).containsExactly("true");
  }

  @Test
  void aNullOrATargetGivesItsType() throws SQLException {
    try (PreparedStatement echo = connection.prepareStatement("SELECT $1, $1 IS NULL")) {
      echo.setNull(1, Types.BIGINT);
      assertThat(rows(echo.executeQuery())).containsExactly("null|true");
      assertThat(echo.executeQuery().getMetaData().getColumnType(1)).isEqualTo(Types.BIGINT);
      echo.setObject(1, 2.25, Types.INTEGER);
      assertThat(rows(echo.executeQuery())).containsExactly("2|false");
      echo.setObject(1, "2", JDBCType.DOUBLE);
      assertThat(echo.executeQuery().getMetaData().getColumnType(1)).isEqualTo(Types.DOUBLE);
      assertThat(state(() -> echo.setObject(1, "two", Types.INTEGER))).isEqualTo("22018");
    }
  }

  @Test
  void writesKeepTheTypesOfEachRowOfABatch() throws SQLException {
    run("CREATE TABLE t (n INT, x DOUBLE PRECISION)");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?, 7 / ?)")) {
      for (Object value : List.of(2, 3.5, "4")) {
        insert.setObject(1, value);
        insert.setObject(2, value);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
    }
    assertThat(run("SELECT * FROM t")).containsExactly("2|3", "4|2", "4|1");
    assertThat(update("UPDATE t SET x = n / ? WHERE n < ?", 4.0, 2.5)).isOne();
    assertThat(update("DELETE FROM t WHERE n / ? = ?", 8.0, 0.5)).isEqualTo(2);
    assertThat(run("SELECT * FROM t")).containsExactly("2|0.5");
  }

  private List<String> query(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(sql, values)) {
      return rows(statement.executeQuery());
    }
  }

  private int update(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(sql, values)) {
      return statement.executeUpdate();
    }
  }

  private PreparedStatement prepare(String sql, Object[] values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
