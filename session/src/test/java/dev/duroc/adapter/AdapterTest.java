package dev.duroc.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stock Calcite, through its own driver, on a mounted directory. */
class AdapterTest {
  @TempDir Path folder;
  private Connection calcite;

  @BeforeEach
  void mount() throws Exception {
    Path data = Files.createDirectory(folder.resolve("data"));
    Files.writeString(
        data.resolve("schema.sql"),
        """
        CREATE TABLE pets (id INT, name TEXT, kilos DECIMAL(4, 1), born DATE, legs SMALLINT);
        CREATE TABLE torn (id INT, age INT, name TEXT, day DATE, price DECIMAL(4, 1));
        CREATE VIEW walks USING PIG 'walks.pig';
        """);
    Files.writeString(
        data.resolve("pets.csv"), "id,name,kilos,born,legs\n1,O'Neil,4.5,2020-02-29,4\n2,Bo,,,2\n");
    Files.writeString(
        data.resolve("torn.csv"),
        "id,age,name,day,price\n1,3,a,2024-01-01,1.5\n2,old,b,2024-01-02,2.5\n");
    Files.writeString(data.resolve("prices.csv"), "item,price\nhay,1.25\noats,1.5\n");
    Files.writeString(data.resolve("log"), "1\n1\n2\n");
    Files.writeString(
        data.resolve("walks.pig"),
        "a = LOAD 'log' AS (pet:int); b = FOREACH (GROUP a BY pet) GENERATE group AS pet, COUNT(a) AS n, a;");
    Path model =
        Files.writeString(
            folder.resolve("model.json"),
            """
            {"version": "1.0", "defaultSchema": "home", "schemas": [{"name": "home", "type": "custom",
              "factory": "dev.duroc.adapter.DurocSchemaFactory", "operand": {"directory": "data"}}]}
            """);
    calcite = DriverManager.getConnection("jdbc:calcite:lex=JAVA;model=" + model);
  }

  @AfterEach
  void close() throws SQLException {
    calcite.close();
  }

  @Test
  void readsTablesAndPigViews() throws SQLException {
    assertThat(run("SELECT * FROM pets"))
        .containsExactly("1|O'Neil|4.5|2020-02-29|4", "2|Bo|null|null|2");
    assertThat(run("SELECT name, n, a FROM pets JOIN walks ON id = pet ORDER BY id"))
        .containsExactly("O'Neil|2|{(1),(1)}", "Bo|1|{(2)}");
    assertThat(run("SELECT COUNT(*) FROM pets")).containsExactly("2");
    assertThat(run("SELECT item FROM prices WHERE price > 1.3")).containsExactly("oats");
    assertThat(
            run(
                "SELECT id FROM pets WHERE name = 'O''Neil' AND (kilos > 4.45 OR born IS NULL) AND UPPER(name) LIKE 'O%'"))
        .containsExactly("1");
  }

  /** The second row's age is no number, which only a scan that reads that field finds out. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id = 1",
        "id IN (0, 1)",
        "name = 'a'",
        "`day` < DATE '2024-01-02'",
        "price BETWEEN 1 AND 2"
      })
  void pushesDownColumnsAndFilters(String filter) throws SQLException {
    assertThatThrownBy(() -> run("SELECT age FROM torn")).hasStackTraceContaining("`old`");
    assertThat(run("SELECT id FROM torn")).containsExactly("1", "2");
    assertThat(run("SELECT age FROM torn WHERE " + filter)).containsExactly("3");
  }

  @Test
  void seesNewFiles() throws Exception {
    assertThat(run("SELECT COUNT(*) FROM pets")).hasSize(1);
    Files.writeString(folder.resolve("data/fresh.csv"), "a\n1\n");
    assertThat(run("SELECT a FROM fresh")).containsExactly("1");
  }

  private List<String> run(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = calcite.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }
}
