package dev.duroc.jdbc;

import static dev.duroc.jdbc.Queries.failure;
import static dev.duroc.jdbc.Queries.rows;
import static dev.duroc.jdbc.Queries.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that make and change tables, as a program runs them. */
class WritingTest {
  @TempDir Path data;

  @Test
  void countsTheRowsThatChange() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duroc:");
        Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate("CREATE TABLE t AS VALUES (1), (2)")).isEqualTo(2);
      assertThat(statement.executeUpdate("CREATE TABLE u (n INT)")).isZero();
      assertThat(statement.executeUpdate("INSERT INTO u SELECT * FROM t")).isEqualTo(2);
      assertThat(statement.executeUpdate("INSERT INTO u VALUES (3), (NULL)")).isEqualTo(2);
      assertThat(statement.executeUpdate("UPDATE u SET n = n + 1 WHERE n > 1")).isEqualTo(2);
      assertThat(statement.executeUpdate("DELETE FROM u WHERE n <> 3")).isEqualTo(2);
      assertThat(run(connection, "SELECT * FROM u")).containsExactly("3", "null");
      assertThat(failure(connection, "CREATE TABLE u (n INT)").getSQLState()).isEqualTo("42P07");
    }
  }

  @Test
  void storesAndReturnsBytesUuidsAndJson() throws SQLException {
    UUID id = UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE t (id UUID, body BYTEA, tags JSONB)");
      for (byte[] body : new byte[][] {{}, {'a', 'b'}, {'\\', 'x'}, {0, -1}}) {
        run(connection, "DELETE FROM t");
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)");
            PreparedStatement select =
                connection.prepareStatement(
                    "SELECT * FROM t WHERE id = ? AND body = ? AND tags = ?")) {
          for (PreparedStatement statement : List.of(insert, select)) {
            statement.setObject(1, id);
            statement.setBytes(2, body);
            statement.setString(3, "[1,2]");
            statement.execute();
          }
          ResultSet row = select.getResultSet();
          assertThat(row.next()).isTrue();
          assertThat(row.getObject(1)).isEqualTo(id);
          assertThat(row.getObject(2)).isEqualTo(body);
          assertThat(row.getObject(3)).isEqualTo("[1, 2]");
        }
      }
    }
  }

  @Test
  void readsAnyTextThatWasStoredAsUuidOrJson() throws SQLException, IOException {
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE t (id TEXT, tags TEXT)");
      run(connection, "INSERT INTO t VALUES ('pig-1', 'a, b'), (NULL, '[1,2]')");
    }
    Path schema = data.resolve("schema.sql");
    Files.writeString(
        schema, Files.readString(schema).replace("id TEXT", "id UUID").replace("TEXT", "JSONB"));
    try (Connection connection = connect()) {
      run(connection, "UPDATE t SET tags = tags || '3' WHERE id IS NULL");
      assertThat(run(connection, "SELECT * FROM t"))
          .containsExactlyInAnyOrder("pig-1|\"a, b\"", "null|[1, 2, 3]");
    }
  }

  @Test
  void storesAndReturnsArrays() throws SQLException {
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE t (tags TEXT[], kilos BIGINT[])");
      try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
          Statement statement = connection.createStatement()) {
        insert.setArray(1, connection.createArrayOf("text", new String[] {"a,b", null, "NULL"}));
        insert.setObject(2, new int[] {10, 2});
        insert.execute();
        ResultSet row = statement.executeQuery("SELECT * FROM t");
        assertThat(row.next()).isTrue();
        assertThat(row.getArray(1).getArray()).isEqualTo(new String[] {"a,b", null, "NULL"});
        assertThat(row.getArray(2).getArray()).isEqualTo(new Long[] {10L, 2L});
      }
      ResultSet column = connection.getMetaData().getColumns(null, null, "t", "tags");
      assertThat(column.next()).isTrue();
      assertThat(column.getInt("DATA_TYPE")).isEqualTo(Types.ARRAY);
    }
  }

  @Test
  void takesParameters() throws SQLException {
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE t (id INT, name TEXT, day DATE)");
      try (PreparedStatement insert =
              connection.prepareStatement("INSERT INTO t VALUES (?, UPPER(?), ?)");
          PreparedStatement update =
              connection.prepareStatement("UPDATE t SET name = ?, id = id + ? WHERE day = ?")) {
        insert.setInt(1, 1);
        insert.setString(2, "ann");
        insert.setDate(3, Date.valueOf("2024-01-31"));
        assertThat(insert.executeUpdate()).isOne();
        assertThat(run(connection, "SELECT * FROM t")).containsExactly("1|ANN|2024-01-31");
        update.setString(1, "it's");
        update.setInt(2, 5);
        update.setString(3, "2024-01-31");
        assertThat(update.executeUpdate()).isOne();
      }
      assertThat(run(connection, "SELECT * FROM t")).containsExactly("6|it's|2024-01-31");
    }
  }

  @Test
  void aBatchThatFailsKeepsWhatCameBefore() throws SQLException {
    try (Connection connection = connect();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?), (?)")) {
      run(connection, "CREATE TABLE t (id INT PRIMARY KEY)");
      for (int first : List.of(1, 3, 0, 7)) {
        insert.setInt(1, first);
        insert.setInt(2, first + 1);
        insert.addBatch();
      }
      assertThatExceptionOfType(BatchUpdateException.class)
          .isThrownBy(insert::executeBatch)
          .satisfies(e -> assertThat(e.getUpdateCounts()).containsExactly(2, 2));
      run(connection, "INSERT INTO t VALUES (0)");
      assertThat(run(connection, "SELECT * FROM t")).containsExactly("1", "2", "3", "4", "0");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ROW FORMAT DELIMITED FIELDS TERMINATED BY ' '"})
  void everyTextComesBackAsItWent(String format) throws SQLException {
    List<String> pieces =
        List.of(
            "", " ", ",", "\"", "\n", "\r", "\t", "\\N", "NULL", "\uFEFF", "\0", "é🐖", "#", "-");
    Random random = new Random(1);
    List<String> texts = new ArrayList<>(Arrays.asList("\uFEFFfirst", null));
    while (texts.size() < 1000) {
      texts.add(
          random
              .ints(random.nextInt(4), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(joining()));
    }
    texts.add(null);
    try (Connection connection = connect();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO one VALUES (?)")) {
      run(connection, "CREATE TABLE one (a TEXT) " + format);
      for (String text : texts) {
        insert.setString(1, text);
        insert.addBatch();
      }
      insert.executeBatch();
      run(connection, "CREATE TABLE two " + format + " AS SELECT a, a AS b FROM one");
      for (String query : List.of("SELECT a FROM one", "SELECT a FROM two", "SELECT b FROM two")) {
        List<String> read = new ArrayList<>();
        try (Statement statement = connection.createStatement();
            ResultSet result = statement.executeQuery(query)) {
          while (result.next()) {
            read.add(result.getString(1));
          }
        }
        assertThat(read).as(query).isEqualTo(texts);
      }
    }
  }

  @Test
  void manyInsertsLeaveFewFiles() throws SQLException {
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE t (a TEXT)");
      for (int i = 0; i < 100; i++) {
        run(connection, "INSERT INTO t VALUES ('" + "x".repeat(4000) + "')");
      }
      assertThat(run(connection, "SELECT COUNT(*) FROM t")).containsExactly("100");
    }
    assertThat(data.resolve("t").toFile().list())
        .containsExactlyInAnyOrder("_duroc", "part-000001-000000.csv", "part-000001-000001.csv");
  }

  @Test
  void aWriteThatFailsChangesNothing() throws SQLException {
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE t (n INT)");
      failure(connection, "INSERT INTO t VALUES (1), (0); INSERT INTO t VALUES (2), ('x')");
      failure(connection, "INSERT OVERWRITE TABLE t SELECT 1 / n FROM t");
      failure(connection, "UPDATE t SET n = 1 / n");
      failure(connection, "CREATE OR REPLACE TABLE t AS SELECT 1 / n AS m FROM t");
      failure(connection, "CREATE TABLE u AS SELECT 1 / n FROM t");
      failure(connection, "ALTER TABLE t ADD m INT NOT NULL");
      assertThat(run(connection, "SELECT * FROM t")).containsExactly("1", "0");
    }
    assertThat(data.resolve("schema.sql")).hasContent("CREATE TABLE t (n INT);");
    assertThat(data.resolve("u")).doesNotExist();
    assertThat(data.resolve("t").toFile().list()).hasSize(2);
  }

  @Test
  void listsViewsAndTemporaryTables() throws SQLException {
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE a (n INT); CREATE TEMP TABLE b (m INT)");
      run(connection, "CREATE VIEW c AS SELECT n AS k FROM a");
      DatabaseMetaData meta = connection.getMetaData();
      assertThat(rows(meta.getTables(null, null, "%", null), "TABLE_NAME", "TABLE_TYPE"))
          .containsExactly("b|LOCAL TEMPORARY", "a|TABLE", "c|VIEW");
      assertThat(rows(meta.getColumns(null, null, "%", "%"), "COLUMN_NAME"))
          .containsExactly("n", "m", "k");
    }
    try (Connection later = connect()) {
      assertThat(run(later, "SHOW TABLES")).containsExactly("a|table", "c|view");
    }
  }

  @Test
  void rollbackUndoesWhatWasNotCommitted() throws SQLException {
    try (Connection connection = connect()) {
      run(connection, "CREATE TABLE t (n INT)");
      connection.setAutoCommit(false);
      connection.rollback();
      run(connection, "INSERT INTO t VALUES (1)");
      connection.commit();
      connection.rollback();
      run(connection, "INSERT INTO t VALUES (2)");
      connection.rollback();
      assertThat(run(connection, "SELECT n FROM t")).containsExactly("1");
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:duroc:" + data);
  }

  @Test
  void returnsGeneratedKeys() throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      run(connection, "CREATE TABLE t (name TEXT UNIQUE, id SERIAL)");
      assertThat(
              statement.executeUpdate(
                  "INSERT INTO t VALUES ('a'), ('b'); -- two", Statement.RETURN_GENERATED_KEYS))
          .isEqualTo(2);
      assertThat(keysOf(statement, "id")).containsExactly(1L, 2L);
      assertThat(statement.execute("INSERT INTO t SELECT name || name FROM t", new int[] {2}))
          .isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(2);
      assertThat(statement.getGeneratedKeys().getMetaData().getColumnCount()).isOne();
      assertThat(keysOf(statement, "id")).containsExactly(3L, 4L);
      assertThat(statement.execute("SELECT * FROM t", Statement.RETURN_GENERATED_KEYS)).isTrue();
      assertThat(keysOf(statement, "id")).isEmpty();

      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO t VALUES (?)", new String[] {"ID"})) {
        for (String name : List.of("c", "d")) {
          insert.setString(1, name);
          insert.addBatch();
        }
        assertThat(insert.executeBatch()).containsExactly(1, 1);
        assertThat(keysOf(insert, "id")).containsExactly(5L, 6L);
        insert.setString(1, "e");
        assertThat(insert.executeUpdate()).isOne();
        assertThat(keysOf(insert, "id")).containsExactly(7L);
      }
      statement.executeUpdate(
          "INSERT INTO t SELECT n::text FROM GENERATE_SERIES(1, 20000) n", new String[] {"id"});
      assertThat(keysOf(statement, "id")).hasSize(20_000).endsWith(20_007L);
    }
  }

  @Test
  void tasksWriteTheirOwnPartsInOrder() throws IOException, SQLException {
    String padding = ",\"" + "x\n".repeat(250) + "\"\n";
    Files.write(
        data.resolve("wide.csv"),
        IntStream.range(0, 40_000)
            .mapToObj(n -> n + padding)
            .collect(joining("", "n,pad\n", ""))
            .getBytes(UTF_8));
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      run(connection, "CREATE TABLE t (n INT, pad TEXT); INSERT INTO t VALUES (-1, '')");
      // The first and the last task have too few rows for a part.
      assertThat(
              statement.executeUpdate(
                  "INSERT INTO t SELECT * FROM wide WHERE n IN (0, 39999) OR n BETWEEN 18000 AND 29999"))
          .isEqualTo(12_002);
      assertThat(statement.executeUpdate("INSERT INTO t SELECT n + 40000, pad FROM wide"))
          .isEqualTo(40_000);
      assertThat(Lists.transform(run(connection, "SELECT n FROM t"), Integer::valueOf))
          .hasSize(52_003)
          .isSorted();
      assertThat(
              failure(connection, "INSERT INTO t SELECT 1 / (n - 39000), pad FROM wide")
                  .getSQLState())
          .isEqualTo("22012");
      assertThat(run(connection, "SELECT COUNT(*) FROM t")).containsExactly("52003");
    }
    assertThat(data.resolve("t").toFile().list())
        .hasSizeGreaterThan(4)
        .noneMatch(name -> name.startsWith("."));
  }

  private static List<Long> keysOf(Statement statement, String column) throws SQLException {
    List<Long> keys = new ArrayList<>();
    try (ResultSet rows = statement.getGeneratedKeys()) {
      while (rows.next()) {
        keys.add(rows.getLong(column));
      }
    }
    return keys;
  }
}
