package dev.duroc.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the Javadoc of {@code java.sql} asks for, where Avatica's defaults do otherwise. */
class ContractTest {
  @TempDir Path data;
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duroc:" + data);
    statement = connection.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void anUpdateThatGivesRowsFailsAndLeavesNoResultOpen() throws SQLException {
    assertThatThrownBy(() -> statement.executeUpdate("SELECT 1"))
        .hasMessageContaining("gives rows");
    assertThat(statement.getResultSet()).isNull();
    assertThatThrownBy(() -> connection.prepareStatement("SELECT 1").executeUpdate())
        .hasMessageContaining("gives rows");
    assertThat(statement.executeUpdate("CREATE TABLE t AS SELECT 1 AS n")).isEqualTo(1);
  }

  @Test
  void steppingToTheNextResultDoesNotCompleteAStatement() throws SQLException {
    statement.closeOnCompletion();
    statement.execute("SELECT 1; SELECT 2");
    assertThat(statement.getMoreResults()).isTrue();
    try (ResultSet second = statement.getResultSet()) {
      assertThat(second.next()).isTrue();
      assertThat(second.getInt(1)).isEqualTo(2);
    }
    assertThat(statement.isClosed()).isTrue();
  }

  @Test
  void whatIsClosedSaysSoWithAState() throws SQLException {
    ResultSet rows = statement.executeQuery("SELECT 1");
    statement.close();
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            rows::next, statement::getQueryTimeout, () -> statement.setMaxFieldSize(1))) {
      assertThatThrownBy(call)
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("55000"));
    }
  }

  @Test
  void onlyAPreparedStatementStartsPoolable() throws SQLException {
    assertThat(statement.isPoolable()).isFalse();
    assertThat(connection.prepareStatement("SELECT 1").isPoolable()).isTrue();
  }

  @Test
  void aDecimalParameterTakesTheScaleThatIsGiven() throws SQLException {
    PreparedStatement echo = connection.prepareStatement("SELECT CAST(? AS VARCHAR)");
    echo.setObject(1, new BigDecimal("2.345"), JDBCType.DECIMAL, 2);
    ResultSet rows = echo.executeQuery();
    rows.next();
    assertThat(rows.getString(1)).isEqualTo("2.35");
  }

  @Test
  void aDoubleThatDoesNotFitAFloatIsAnError() throws SQLException {
    ResultSet rows =
        statement.executeQuery("SELECT CAST('1e300' AS DOUBLE), CAST('Infinity' AS DOUBLE)");
    rows.next();
    assertThatThrownBy(() -> rows.getFloat(1)).isInstanceOf(SQLDataException.class);
    assertThat(rows.getFloat(2)).isInfinite();
  }

  @Test
  void noSpellingOfReadOnlyLeavesAConnectionWritable() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("readonly", "TRUE");
    try (Connection reader = DriverManager.getConnection("jdbc:duroc:" + data, properties)) {
      assertThat(reader.getMetaData().isReadOnly()).isTrue();
    }
    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:duroc:" + data + ";readOnly=yes"))
        .hasMessageContaining("`readOnly` cannot be `yes`");
    Properties misspelt = new Properties();
    misspelt.setProperty("read_only", "true");
    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:duroc:" + data, misspelt))
        .hasMessageContaining("did you mean `readOnly`?");
  }

  @Test
  void everyFunctionIsListedWithItsHelp() throws SQLException {
    ResultSet functions = connection.getMetaData().getFunctions(null, null, "MEDIAN");
    assertThat(functions.next()).isTrue();
    assertThat(functions.getString("REMARKS")).isEqualTo("MEDIAN(number): The middle value.");
  }

  @Test
  void aColumnThatIsNotThereIsAnSqlException() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT 1");
    ResultSet rows = query.executeQuery();
    assertThatThrownBy(() -> query.getMetaData().getColumnType(0)).isInstanceOf(SQLException.class);
    assertThatThrownBy(() -> rows.getMetaData().getColumnName(2))
        .isInstanceOf(SQLException.class)
        .hasMessage("there is no column 2; the result has 1");
  }
}
