package dev.duroc.server;

import static dev.duroc.server.Shop.ENDLESS;
import static dev.duroc.server.Shop.await;
import static dev.duroc.server.Shop.failure;
import static dev.duroc.server.Shop.rows;
import static dev.duroc.server.Shop.run;
import static dev.duroc.server.Shop.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.concurrent.CompletableFuture;
import org.apache.calcite.avatica.AvaticaSqlException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Avatica's own client, in both of its encodings. */
@ParameterizedClass
@ValueSource(strings = {"json", "protobuf"})
class StockClientTest {
  private final String serialization;
  private Shop shop;

  StockClientTest(String serialization) {
    this.serialization = serialization;
  }

  @BeforeEach
  void serve(@TempDir Path data) throws IOException {
    shop = new Shop(data).serve(true);
  }

  @AfterEach
  void stop() {
    shop.close();
  }

  @Test
  void readsEveryType() throws SQLException {
    try (Connection connection = connect("")) {
      assertThat(
              run(
                  connection,
                  "SELECT name, born, member, price, sold, 1.5::float, ARRAY[1, 2], TIME '10:00' FROM people JOIN order_lines ON id = buyer WHERE line = 1 ORDER BY id"))
          .containsExactly(
              "Åsa|1990-02-28|true|2.50|2024-03-10 02:30:00.500|1.5|{1,2}|10:00:00.000",
              "日本|null|false|1.25|null|1.5|{1,2}|10:00:00.000");
      assertThat(run(connection, "a = LOAD 'spending' USING HCatLoader(); b = GROUP a ALL; DUMP b"))
          .containsExactly("all|{(1,2),(2,1)}");
      assertThat(run(connection, "SELECT n FROM numbers WHERE n < 1234"))
          .hasSize(1234)
          .endsWith("1233");
    }
  }

  @Test
  void preparesWritesAndLists() throws SQLException {
    try (Connection connection = connect("")) {
      run(connection, "CREATE TABLE t (n INT, day DATE)");
      PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
      insert.setInt(1, 1);
      insert.setDate(2, Date.valueOf("2024-01-31"));
      assertThat(insert.executeUpdate()).isOne();
      insert.setNull(2, Types.DATE);
      insert.addBatch();
      assertThat(insert.executeBatch()).containsExactly(1);
      PreparedStatement query = connection.prepareStatement("SELECT day FROM t WHERE n < ?");
      query.setBigDecimal(1, new BigDecimal("2"));
      assertThat(rows(query.executeQuery())).containsExactly("2024-01-31", "null");
      PreparedStatement typed =
          connection.prepareStatement("SELECT n / ?, length(?) FROM generate_series(?, ?) g (n)");
      typed.setDouble(1, 2);
      typed.setBytes(2, new byte[] {0, -1});
      typed.setInt(3, 7);
      typed.setLong(4, 7);
      assertThat(rows(typed.executeQuery())).containsExactly("3.5|2");
      DatabaseMetaData meta = connection.getMetaData();
      assertThat(rows(meta.getColumns(null, null, "t", null), "COLUMN_NAME", "DATA_TYPE"))
          .containsExactly("n|4", "day|91");
      assertThat(rows(meta.getTables(null, null, "p%", null), "TABLE_NAME"))
          .containsExactly("people");
      assertThat(rows(meta.getCatalogs())).isEmpty();
      assertThat(rows(meta.getSchemas())).hasSize(1);
      assertThat(rows(meta.getTypeInfo(), "TYPE_NAME")).contains("VARCHAR");
      assertThat(meta.getNumericFunctions()).contains("ABS");
    }
  }

  @Test
  void anErrorHasAStateAndNoStackTrace() throws SQLException {
    try (Connection connection = connect("")) {
      AvaticaSqlException failure =
          (AvaticaSqlException) failure(() -> run(connection, "SELECT nme FROM people"));
      assertThat(failure.getSQLState()).isEqualTo("42703");
      assertThat(failure.getErrorMessage()).contains("did you mean `name`?");
      assertThat(failure.getStackTraces()).isEmpty();
    }
  }

  @Test
  void takesThePasswordAsAPropertyToo() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url(), "ann", Shop.PASSWORD)) {
      assertThat(run(connection, "SELECT 1")).containsExactly("1");
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url(), "ann", "wrong"))
        .hasMessageContaining("password is wrong");
    assertThatThrownBy(() -> DriverManager.getConnection(url())).hasMessageContaining("401");
  }

  @Test
  void noPropertyLiftsTheConfinement() throws SQLException {
    try (Connection connection =
        connect(";trusted=true;model=inline:{};schemaFactory=absent.Factory")) {
      assertThat(state(() -> run(connection, "sh true"))).isEqualTo("42501");
    }
  }

  @Test
  void aStatementOutlivesTheHttpTimeout() throws Exception {
    try (Connection connection = connect(";http_response_timeout=4000");
        Connection other = shop.connect()) {
      run(other, "CREATE TABLE t (n INT)");
      // A statement that writes holds the directory's lock, which the next one waits for.
      Statement blocker = other.createStatement();
      blocker.setQueryTimeout(5);
      CompletableFuture<String> blocked =
          CompletableFuture.supplyAsync(
              () -> state(() -> blocker.execute("INSERT INTO t " + ENDLESS)));
      await(Shop::engineIsAtWork);
      assertThat(connection.createStatement().executeUpdate("INSERT INTO t VALUES (1)")).isOne();
      assertThat(blocked.get()).isEqualTo("57014");
      assertThat(run(connection, "SELECT * FROM t")).containsExactly("1");
    }
  }

  private String url() {
    return "jdbc:avatica:remote:url="
        + shop.url()
        + "/druid/v2/sql/avatica/;serialization="
        + serialization;
  }

  private Connection connect(String more) throws SQLException {
    return DriverManager.getConnection(
        url() + ";authentication=BASIC;avatica_user=ann;avatica_password=" + Shop.PASSWORD + more);
  }
}
