package dev.duroc.server;

import static dev.duroc.server.Shop.failure;
import static dev.duroc.server.Shop.firstRow;
import static dev.duroc.server.Shop.rows;
import static dev.duroc.server.Shop.state;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values on their way out of results and into parameters. */
class ValuesTest extends OnBothRoutes {
  @Test
  void convertsAsJdbcsTablesSay() throws SQLException {
    ResultSet row =
        firstRow(
            connection,
            "SELECT id, '42', price, 'yes', '2024-01-31', 3000000000, member, name, 1::smallint FROM people, order_lines ORDER BY id, sale, line");
    assertThat(row.getObject(1, String.class)).isEqualTo("1");
    assertThat(row.getObject(1, Long.class)).isEqualTo(1L);
    assertThat(row.getObject(1, int.class)).isEqualTo(1);
    assertThat(row.getBoolean(1)).isTrue();
    assertThat(row.getInt(2)).isEqualTo(42);
    assertThat(row.getDouble(2)).isEqualTo(42.0);
    assertThat(row.getObject(3)).isEqualTo(new BigDecimal("2.50"));
    assertThat(row.getInt(3)).isEqualTo(2);
    assertThat(row.getBoolean(4)).isTrue();
    assertThat(row.getObject(5, LocalDate.class)).isEqualTo("2024-01-31");
    assertThat(state(() -> row.getInt(6))).isEqualTo("22003");
    assertThat(row.getInt(7)).isOne();
    assertThat(failure(() -> row.getInt(8)).getMessage())
        .isEqualTo("the VARCHAR `Åsa` cannot be read as Integer");
    assertThat(row.getClob(8).getSubString(1, 2)).isEqualTo("Ås");
    assertThat(row.getObject(9)).isEqualTo(1);
    assertThat(row.getMetaData().getColumnClassName(9)).isEqualTo("java.lang.Integer");
  }

  @Test
  void nullsAreNoticed() throws SQLException {
    ResultSet row = firstRow(connection, "SELECT born, NULL::int, '', 0 FROM people WHERE id = 2");
    assertThat(row.getObject(1, LocalDate.class)).isNull();
    assertThat(row.getInt(2)).isZero();
    assertThat(row.wasNull()).isTrue();
    assertThat(row.getString(3)).isEmpty();
    assertThat(row.getObject(4)).isEqualTo(0);
    assertThat(row.wasNull()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/New_York", "Pacific/Kiritimati"})
  void datesAndTimesAreTheSameInAnyZone(String zone) throws SQLException {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      PreparedStatement echo =
          connection.prepareStatement(
              "SELECT CAST(? AS DATE), CAST(? AS TIME), CAST(? AS TIMESTAMP)");
      echo.setDate(1, Date.valueOf("1500-03-01"));
      echo.setTime(2, Time.valueOf("23:59:00"));
      echo.setTimestamp(3, Timestamp.valueOf("1969-12-31 23:59:59.25"));
      ResultSet row = echo.executeQuery();
      row.next();
      assertThat(row.getObject(1)).isEqualTo(Date.valueOf("1500-03-01"));
      assertThat(row.getObject(1, LocalDate.class)).isEqualTo("1500-03-01");
      assertThat(row.getObject(2)).isEqualTo(Time.valueOf("23:59:00"));
      assertThat(row.getObject(3)).isEqualTo(Timestamp.valueOf("1969-12-31 23:59:59.25"));

      // New York's clocks never showed this.
      LocalDateTime skipped = LocalDateTime.parse("2024-03-10T02:30:00.5");
      echo.setObject(1, skipped.toLocalDate());
      echo.setObject(2, LocalTime.NOON);
      echo.setObject(3, skipped);
      assertThat(rows(echo.executeQuery()))
          .containsExactly("2024-03-10|12:00:00|2024-03-10 02:30:00.5");

      Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
      echo.setTimestamp(3, Timestamp.from(Instant.EPOCH), tokyo);
      row = echo.executeQuery();
      row.next();
      assertThat(row.getString(3)).isEqualTo("1970-01-01 09:00:00");
      assertThat(row.getTimestamp(3, tokyo).toInstant()).isEqualTo(Instant.EPOCH);

      row =
          firstRow(
              connection,
              "a = LOAD 'people.csv'; b = FOREACH a GENERATE ToDate('2024-11-03T06:30:00Z'); DUMP b");
      assertThat(row.getTimestamp(1).toInstant()).isEqualTo("2024-11-03T06:30:00Z");
      assertThat(row.getObject(1, OffsetDateTime.class).toInstant())
          .isEqualTo("2024-11-03T06:30:00Z");
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void parametersAreComparedByValue() throws SQLException {
    assertThat(ids("id < ?", 1.5)).containsExactly("1");
    assertThat(ids("id < ?", "1.5")).containsExactly("1");
    assertThat(ids("id = ?", "2")).containsExactly("2");
    assertThat(ids("id = ?", true)).containsExactly("1");
    assertThat(ids("id > 0 ORDER BY id LIMIT ?", 1L)).containsExactly("1");
    assertThat(ids("name = ?", new StringReader("日本"))).containsExactly("2");
    assertThat(ids("member = ?", 0)).containsExactly("2");
    assertThat(ids("born = ?", "1990-02-28")).containsExactly("1");
    assertThat(ids("born < ?", LocalDateTime.parse("1990-02-28T00:01"))).containsExactly("1");
    assertThat(ids("born >= ?", LocalDateTime.parse("1990-02-28T00:01"))).isEmpty();
    assertThat(ids("name = ?", "' OR '' = '")).isEmpty();
    assertThat(ids("name = ?", null)).isEmpty();
  }

  @Test
  void describesParameters() throws SQLException {
    PreparedStatement query =
        connection.prepareStatement("SELECT name FROM people WHERE id = ? AND born < ?");
    assertThat(query.getParameterMetaData().getParameterCount()).isEqualTo(2);
    assertThat(query.getParameterMetaData().getParameterTypeName(2)).isEqualTo("DATE");
    assertThat(state(() -> query.setInt(3, 1))).isEqualTo("07009");
    assertThat(state(query::executeQuery)).isEqualTo("42P02");
  }

  @Test
  void arraysAreArrays() throws SQLException {
    ResultSet row =
        firstRow(
            connection,
            "SELECT ARRAY[1, NULL], ARRAY[born], ARRAY['a b'] FROM people WHERE id = 1");
    assertThat(row.getMetaData().getColumnType(1)).isEqualTo(Types.ARRAY);
    assertThat((Integer[]) row.getArray(1).getArray()).containsExactly(1, null);
    assertThat(rows(row.getArray(2).getResultSet())).containsExactly("1|1990-02-28");
    assertThat(row.getString(3)).isEqualTo("{\"a b\"}");
    assertThat(
            ids(
                "id = ANY(CAST(? AS INT[]))",
                connection.createArrayOf("int4", new Object[] {2, 3})))
        .containsExactly("2");
  }

  private List<String> ids(String condition, Object value) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT id FROM people WHERE " + condition)) {
      query.setObject(1, value);
      return rows(query.executeQuery());
    }
  }
}
