package dev.duroc.statement;

import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.ViewDefinition;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement of SQL as the user wrote it: names unresolved, queries unparsed. */
public sealed interface SqlStatement {
  /** One that has something to show, and changes nothing. */
  sealed interface Question extends SqlStatement {}

  /** One that makes or removes tables or views. */
  sealed interface Definition extends SqlStatement {}

  /** One that writes rows. */
  sealed interface Change extends SqlStatement {}

  /** What is wanted of a query. */
  enum Wish {
    ROWS,
    ILLUSTRATE,
    DESCRIBE,
    TRANSLATE
  }

  /** What CREATE does if the name is taken. */
  enum IfExists {
    FAIL,
    /** {@code IF NOT EXISTS} */
    KEEP,
    /** {@code OR REPLACE} */
    REPLACE
  }

  /** A CREATE statement as far as the name. */
  record Heading(SqlToken name, boolean temporary, boolean external, IfExists ifExists) {
    /** The statement that declares the table in {@code schema.sql}. */
    public String declaring(String body) {
      return "CREATE " + (external ? "EXTERNAL " : "") + "TABLE " + name.text() + " " + body;
    }

    public Heading asExternal() {
      return new Heading(name, temporary, /* external= */ true, ifExists);
    }
  }

  /** {@code ON CONFLICT [(column, ...)] DO NOTHING}. With no columns, any key counts. */
  record OnConflict(Span span, List<SqlToken> key) {}

  /** {@code column = value} */
  record Assignment(SqlToken column, ValuesItem value) {}

  /** {@code [EXPLAIN | DESCRIBE | TRANSLATE] query} */
  record Ask(Wish wish, Span query) implements Question {}

  /** EXPLAIN. With {@code analyze} the query runs, and its rows are dropped. */
  record Explain(Span query, boolean analyze, PlanFormat format) implements Question {}

  /** {@code DESC table}, {@code SHOW COLUMNS FROM table} */
  record ShowColumns(SqlToken table) implements Question {}

  /** {@code SHOW CREATE TABLE table} */
  record ShowCreate(SqlToken table) implements Question {}

  /** {@code SHOW KEYS [FROM table]} */
  record ShowKeys(Optional<SqlToken> table) implements Question {}

  /** {@code SHOW TABLES [LIKE 'pattern']}, {@code SHOW VIEWS} */
  record ShowTables(boolean onlyViews, String pattern) implements Question {}

  /** {@code CREATE TABLE name (column, ...) option ...} */
  record CreateTable(Heading heading, TableDefinition definition) implements Definition {}

  /** {@code CREATE TABLE name [(name, ...)] option ... AS query} */
  record CreateTableAs(Heading heading, List<SqlToken> columns, String options, Span query)
      implements Definition {}

  /** {@code CREATE TABLE name (column, ...) AS LOAD 'path' [USING loader('argument', ...)]} */
  record CreateTableLoad(Heading heading, TableDefinition definition, Operator.Load load)
      implements Definition {}

  /** {@code CREATE VIEW name [(name, ...)] AS query | USING PIG 'script'} */
  record CreateView(Heading heading, ViewDefinition view) implements Definition {
    /** The statement that declares the view in {@code schema.sql}. */
    public String declaring() {
      return "CREATE VIEW " + view.name().text() + " " + view.body().text();
    }
  }

  /** {@code ALTER TABLE table ADD ...} */
  record AlterTable(SqlToken table, Span additions) implements Definition {
    /** The statement that says the same in {@code schema.sql}. */
    public String declaring() {
      return "ALTER TABLE " + table.text() + " " + additions.text();
    }
  }

  /** {@code DROP TABLE | VIEW [IF EXISTS] name, ...} */
  record Drop(boolean view, boolean ifExists, List<SqlToken> names) implements Definition {}

  /** {@code INSERT INTO | OVERWRITE table [(column, ...)] VALUES (value, ...), ...} */
  record InsertValues(
      SqlToken table,
      boolean overwrite,
      List<SqlToken> columns,
      List<List<ValuesItem>> rows,
      @Nullable OnConflict onConflict)
      implements Change {}

  /** {@code INSERT INTO | OVERWRITE table [(column, ...)] query} */
  record InsertQuery(
      SqlToken table,
      boolean overwrite,
      List<SqlToken> columns,
      Span query,
      @Nullable OnConflict onConflict)
      implements Change {}

  /** {@code INSERT OVERWRITE [LOCAL] DIRECTORY 'path' [ROW FORMAT ...] query} */
  record InsertDirectory(SqlToken path, boolean local, char delimiter, Span query)
      implements Change {}

  /** {@code LOAD DATA [LOCAL] INPATH 'path' [OVERWRITE] INTO TABLE table} */
  record LoadData(SqlToken path, boolean local, boolean overwrite, SqlToken table)
      implements Change {}

  /** {@code UPDATE table [alias] SET assignment, ... [WHERE condition]} */
  record Update(
      SqlToken table, SqlToken alias, List<Assignment> assignments, @Nullable Span condition)
      implements Change {}

  /** {@code DELETE FROM table [alias] [WHERE condition]} */
  record Delete(SqlToken table, SqlToken alias, @Nullable Span condition) implements Change {}

  /** {@code TRUNCATE table, ...} */
  record Truncate(List<SqlToken> tables) implements Change {}

  /** BEGIN or COMMIT, neither of which a ROLLBACK is expected to reach behind. */
  record Commit() implements SqlStatement {}

  /** ROLLBACK. */
  record Rollback() implements SqlStatement {}

  /** {@code DROP DATABASE name} */
  record DropDatabase(SqlToken name, boolean ifExists) implements SqlStatement {}

  /** {@code USE name}, {@code SET search_path = name}, or psql's {@code \c name}. */
  record Use(String database, Span span) implements SqlStatement {}

  /** What other databases need and that changes no answer here, such as CREATE INDEX. */
  record Ignored() implements SqlStatement {}
}
