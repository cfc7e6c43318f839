package dev.duroc.server;

import static dev.duroc.server.Shop.rows;
import static dev.duroc.server.Shop.state;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The calls that three tools make, going by their source and manuals. The tools are not run. */
class ReplayTest extends OnBothRoutes {
  @Test
  void dbeaver() throws SQLException {
    connection.setClientInfo("ApplicationName", "DBeaver");
    connection.setAutoCommit(true);
    connection.setTransactionIsolation(connection.getMetaData().getDefaultTransactionIsolation());
    connection.setReadOnly(false);
    assertThat(connection.getCatalog()).isNull();
    connection.setSchema(connection.getSchema());
    assertThat(connection.isValid(10)).isTrue();

    DatabaseMetaData meta = connection.getMetaData();
    assertThat(meta.getIdentifierQuoteString()).isEqualTo("\"");
    assertThat(meta.storesMixedCaseIdentifiers()).isTrue();
    assertThat(meta.supportsTransactions()).isTrue();
    assertThat(rows(meta.getSchemas(null, "%"), "TABLE_SCHEM")).containsExactly("public");
    String pattern = "order" + meta.getSearchStringEscape() + "_lines";
    assertThat(rows(meta.getTables(null, "public", pattern, null))).hasSize(1);
    assertThat(rows(meta.getColumns(null, "public", pattern, "%"))).hasSize(5);
    assertThat(rows(meta.getPrimaryKeys(null, "public", "order_lines"))).hasSize(2);
    assertThat(rows(meta.getImportedKeys(null, "public", "order_lines"))).hasSize(1);
    assertThat(rows(meta.getExportedKeys(null, "public", "order_lines"))).isEmpty();
    assertThat(rows(meta.getIndexInfo(null, "public", "order_lines", false, true))).hasSize(2);
    assertThat(rows(meta.getProcedures(null, "public", "%"))).isEmpty();
    assertThat(rows(meta.getFunctions(null, "public", "%"))).isEmpty();

    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    statement.setMaxRows(200);
    statement.setFetchSize(200);
    statement.setQueryTimeout(600);
    assertThat(statement.execute("SELECT x.* FROM \"public\".numbers x")).isTrue();
    assertThat(rows(statement.getResultSet())).hasSize(200);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getLargeUpdateCount()).isEqualTo(-1);
    assertThat((Throwable) statement.getWarnings()).isNull();
  }

  @Test
  void tableau() throws SQLException {
    run(
        "CREATE LOCAL TEMPORARY TABLE \"#Tableau_1_Connect_Check\" (\"COL\" INTEGER) ON COMMIT PRESERVE ROWS");
    run("DROP TABLE \"#Tableau_1_Connect_Check\"");
    assertThat(
            run(
                "SELECT \"SUBCOL\" AS \"COL\" FROM (SELECT 1 AS \"SUBCOL\") \"SUBQUERY\" GROUP BY 1"))
        .containsExactly("1");
    assertThat(state(() -> run("SELECT TOP 1 \"COL\" FROM (SELECT 1 AS \"COL\") AS \"CHECKTOP\"")))
        .isEqualTo("42601");
    String table = " FROM \"public\".\"order_lines\" \"order_lines\"";
    assertThat(connection.prepareStatement("SELECT *" + table).getMetaData().getColumnCount())
        .isEqualTo(5);
    assertThat(run("SELECT *" + table + " WHERE 1=0")).isEmpty();
    assertThat(
            run(
                "SELECT SUM(\"order_lines\".\"price\") AS \"sum:price:ok\""
                    + table
                    + " HAVING (COUNT(1) > 0)"))
        .containsExactly("7.75");
    assertThat(
            run(
                "SELECT \"t0\".\"buyer\", SUM(1) FROM (SELECT *"
                    + table
                    + " LIMIT 2) \"t0\" GROUP BY 1 ORDER BY 2 DESC LIMIT 10"))
        .containsExactly("1|2");
  }

  @Test
  void metabase() throws SQLException {
    connection.setReadOnly(true);
    connection.setAutoCommit(true);
    connection.setNetworkTimeout(Runnable::run, 600_000);
    connection.setHoldability(ResultSet.CLOSE_CURSORS_AT_COMMIT);
    String[] types = {
      "TABLE",
      "PARTITIONED TABLE",
      "VIEW",
      "FOREIGN TABLE",
      "MATERIALIZED VIEW",
      "EXTERNAL TABLE",
      "DYNAMIC_TABLE"
    };
    List<String> tables =
        rows(connection.getMetaData().getTables(null, "public", "%", types), "TABLE_NAME");
    assertThat(tables).hasSize(4);
    for (String table : tables) {
      try (PreparedStatement probe =
          connection.prepareStatement(
              "SELECT TRUE AS \"_\" FROM \"public\".\"" + table + "\" WHERE 1 <> 1 LIMIT 0")) {
        probe.setQueryTimeout(15);
        assertThat(rows(probe.executeQuery())).isEmpty();
      }
    }

    PreparedStatement query =
        connection.prepareStatement(
            "-- Metabase:: userID: 1 queryType: MBQL\nSELECT sold FROM order_lines WHERE sold >= ? LIMIT 2000");
    assertThat(query.getParameterMetaData().getParameterCount()).isOne();
    query.setFetchDirection(ResultSet.FETCH_FORWARD);
    query.setMaxRows(1_048_575);
    query.setObject(1, LocalDate.of(2024, 1, 1), Types.DATE);
    ResultSet sold = query.executeQuery();
    assertThat(sold.next()).isTrue();
    assertThat(sold.getObject(1, LocalDateTime.class)).isEqualTo("2024-03-10T02:30:00.5");
    assertThat(sold.next()).isFalse();
    query.cancel();
    assertThat(rows(query.executeQuery())).hasSize(1);
  }
}
