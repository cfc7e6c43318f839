package dev.duroc.server;

import static dev.duroc.server.Shop.BILLIONS;
import static dev.duroc.server.Shop.ENDLESS;
import static dev.duroc.server.Shop.await;
import static dev.duroc.server.Shop.engineIsAtWork;
import static dev.duroc.server.Shop.failure;
import static dev.duroc.server.Shop.firstRow;
import static dev.duroc.server.Shop.rows;
import static dev.duroc.server.Shop.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What tools expect of connections and statements, and stock Avatica does not give them. */
class StatementsTest extends OnBothRoutes {
  @Test
  void commitAndRollbackNeedAutoCommitOff() throws SQLException {
    assertThat(connection.getAutoCommit()).isTrue();
    assertThat(failure(connection::commit).getSQLState()).isEqualTo("25P01");
    assertThat(failure(connection::rollback).getSQLState()).isEqualTo("25P01");
    connection.setAutoCommit(false);
    assertThat(run("SELECT 1")).containsExactly("1");
    connection.rollback();
    run("CREATE TABLE t (n INT)");
    connection.rollback();
    assertThat(failure(() -> run("SELECT * FROM t")).getSQLState()).isEqualTo("42P01");
  }

  @Test
  void speaksTheSqlThatToolsWrite() throws SQLException {
    assertThat(run("SELECT 7 % 4 AS year, name FROM people WHERE id != 1 AND name = '日本';"))
        .containsExactly("3|日本");
    assertThat(run("SELECT buyer AS b, sale, COUNT(*) FROM order_lines GROUP BY b, 2 ORDER BY 1"))
        .containsExactly("1|7|2", "2|8|1");
    assertThat(
            run(
                "SELECT AVG(id), SUM(id + 2147483640), MIN(CASE id WHEN 1 THEN 'a' ELSE 'bcd' END) FROM people"))
        .containsExactly("1.5000000000000000|4294967283|a");
    assertThat(
            run(
                "SELECT p.id FROM {oj people p LEFT OUTER JOIN numbers ON n = -id} WHERE member = 1 AND born = {d '1990-02-28'}"))
        .containsExactly("1");
    assertThat(run("SELECT n FROM numbers WHERE '5%' LIKE '_!%' {escape '!'} {limit 1 offset 2}"))
        .containsExactly("2");
    assertThat(state(() -> run("SELECT TOP 1 * FROM people"))).isEqualTo("42601");
  }

  @Test
  void runsPigLatinAndReadsAScriptAsAView() throws SQLException {
    run("a = LOAD 'people.csv' USING PigStorage(',') AS (id:int); b = FILTER a BY id > 1;");
    Statement statement = connection.createStatement();
    assertThat(rows(statement.executeQuery("DUMP b; SELECT * FROM spending ORDER BY 1")))
        .containsExactly("2");
    assertThat(statement.getWarnings().getMessage()).contains("people.csv:1");
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(rows(statement.getResultSet())).containsExactly("1|2", "2|1");
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
  }

  @Test
  void errorsLeadWithTheCauseAndHaveAState() {
    SQLException unknown = failure(() -> run("SELECT nme FROM people"));
    assertThat((Throwable) unknown)
        .isInstanceOf(SQLSyntaxErrorException.class)
        .hasMessageStartingWith("no column named `nme`");
    assertThat(unknown.getSQLState()).isEqualTo("42703");
    assertThat(state(() -> run("SELECT 1 / (n - 11000) FROM numbers"))).isEqualTo("22012");
  }

  @Test
  void aBatchThatFailsSaysHowFarItGot() throws SQLException {
    run("CREATE TABLE t (n INT PRIMARY KEY)");
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?)", Statement.RETURN_GENERATED_KEYS);
    for (int n : List.of(1, 2, 1, 3)) {
      insert.setInt(1, n);
      insert.addBatch();
    }
    assertThat(((BatchUpdateException) failure(insert::executeBatch)).getUpdateCounts())
        .containsExactly(1, 1);
    assertThat(run("SELECT * FROM t")).containsExactly("1", "2");
    ResultSet keys = insert.getGeneratedKeys();
    assertThat(keys.next()).isTrue();
    assertThat(keys.getInt(1)).isOne();
  }

  @Test
  void aRowLimitOrClosingStopsTheWork() throws Exception {
    PreparedStatement billions = connection.prepareStatement(BILLIONS + " WHERE a.n >= ?");
    billions.setInt(1, 0);
    for (int limit : List.of(3, 40_000)) {
      billions.setMaxRows(limit);
      assertThat(rows(billions.executeQuery())).hasSize(limit);
      assertThat(engineIsAtWork()).isFalse();
    }
    firstRow(connection, BILLIONS).close();
    assertThat(engineIsAtWork()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ENDLESS,
        "SELECT a.n FROM numbers a, numbers b, numbers c ORDER BY a.n * b.n, c.n LIMIT 1",
        "SELECT REPEAT('a', 60 + id) ~ '^((a+)\\2?)+b' FROM people",
        "a = SELECT REPEAT('a', 60 + id) AS t FROM people; b = FILTER a BY t MATCHES '((a+)\\\\2?)+b'; DUMP b"
      })
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void cancelStopsTheWorkAndLeavesTheStatementUsable(String endless) throws Exception {
    Statement statement = connection.createStatement();
    CompletableFuture<String> outcome =
        CompletableFuture.supplyAsync(() -> state(() -> statement.execute(endless)));
    await(() -> engineIsAtWork() || outcome.isDone());
    statement.cancel();
    assertThat(outcome.get()).isEqualTo("57014");
    assertThat(engineIsAtWork()).isFalse();
    assertThat(rows(statement.executeQuery("SELECT 1"))).containsExactly("1");
  }

  @Test
  void theTimeoutCoversFetchingToo() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    assertThatThrownBy(
            () -> {
              for (ResultSet billions = statement.executeQuery(BILLIONS); billions.next(); ) {
                assertThat(billions.getInt(1)).isNotNegative();
              }
            })
        .isInstanceOf(SQLTimeoutException.class);
  }

  @Test
  void abortStopsWhatIsRunning() throws Exception {
    CompletableFuture<SQLException> outcome =
        CompletableFuture.supplyAsync(() -> failure(() -> run(ENDLESS)));
    await(Shop::engineIsAtWork);
    connection.abort(Runnable::run);
    assertThat(outcome.get().getSQLState()).isIn("57014", "08006");
    assertThat(connection.isValid(1)).isFalse();
    assertThat(state(connection::createStatement)).isEqualTo("08003");
  }

  @Test
  void probesReadNoRows() throws Exception {
    Files.writeString(shop.data.resolve("people.csv"), "id,name,born,member\nnot a number,,,\n");
    assertThat(state(() -> run("SELECT * FROM people"))).startsWith("22");
    assertThat(run("SELECT * FROM people WHERE 1=0")).isEmpty();
    assertThat(run("SELECT * FROM (SELECT * FROM people ORDER BY id) t WHERE (0 = 1)")).isEmpty();
    assertThat(run("SELECT id, COUNT(*) FROM people GROUP BY id LIMIT 0")).isEmpty();
  }

  @Test
  void seesNewAndChangedFiles() throws Exception {
    Files.writeString(shop.data.resolve("fresh.csv"), "a\n1\n");
    assertThat(run("SELECT * FROM fresh")).containsExactly("1");
    Files.writeString(shop.data.resolve("fresh.csv"), "a,b\n2,x\n");
    assertThat(run("SELECT * FROM fresh")).containsExactly("2|x");
  }

  @Test
  void saysThatResultsDoNotScroll() throws SQLException {
    Statement statement =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE);
    assertThat(connection.getWarnings().getMessage()).contains("forward-only");
    ResultSet people = statement.executeQuery("SELECT id FROM people");
    assertThat(people.getType()).isEqualTo(ResultSet.TYPE_FORWARD_ONLY);
    assertThat(people.next() && !people.isLast() && people.next() && people.isLast()).isTrue();
    assertThat(people.getInt(1)).isEqualTo(2);
  }

  @Test
  void acceptsTheSmallThings() throws SQLException {
    connection.setClientInfo("ApplicationName", "test");
    assertThat(connection.getClientInfo("ApplicationName")).isEqualTo("test");
    assertThat(connection.nativeSQL("SELECT 1")).isEqualTo("SELECT 1");
    assertThat(connection.getTypeMap()).isEmpty();
    assertThat(state(() -> connection.setSchema("absent"))).isEqualTo("3F000");
    Statement statement = connection.createStatement();
    assertThat(statement.execute("") || connection.prepareStatement("").execute()).isFalse();
    statement.setPoolable(true);
    statement.setMaxFieldSize(2);
    assertThat(statement.execute("SELECT name FROM people", Statement.RETURN_GENERATED_KEYS))
        .isTrue();
    assertThat(rows(statement.getResultSet())).containsExactly("Ås", "日本");
  }
}
