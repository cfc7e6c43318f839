package dev.duroc.statement;

import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.ViewDefinition;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A SQL statement as the user wrote it: names unresolved, queries unparsed. */
public sealed interface SqlStatement {
  /** A statement that returns a result and changes nothing. */
  sealed interface ResultStatement extends SqlStatement {}

  /** A statement that creates, alters or drops tables or views. */
  sealed interface Ddl extends SqlStatement {}

  /** A statement that writes rows. */
  sealed interface Dml extends SqlStatement {}

  /** What to do with a query. */
  enum Mode {
    ROWS,
    ILLUSTRATE,
    DESCRIBE,
    TRANSLATE
  }

  /** What CREATE does if the name already exists. */
  enum IfExists {
    FAIL,
    /** {@code IF NOT EXISTS} */
    KEEP,
    /** {@code OR REPLACE} */
    REPLACE
  }

  /** The part of a CREATE statement up to and including the name. */
  record Header(SqlToken name, boolean temporary, boolean external, IfExists ifExists) {
    /** The statement that declares the table in {@code schema.sql}. */
    public String toDdl(String body) {
      return "CREATE " + (external ? "EXTERNAL " : "") + "TABLE " + name.text() + " " + body;
    }

    public Header asExternal() {
      return new Header(name, temporary, /* external= */ true, ifExists);
    }
  }

  /**
   * {@code ON CONFLICT [(column, ...)] DO NOTHING}. With no columns, a conflict on any key counts.
   */
  record OnConflict(Span span, List<SqlToken> key) {}

  /** {@code column = value} */
  record Assignment(SqlToken column, ValuesItem value) {}

  /** {@code [EXPLAIN | DESCRIBE | TRANSLATE] query} */
  record Query(Mode mode, Span query) implements ResultStatement {}

  /** EXPLAIN. With {@code analyze}, the query runs and its rows are discarded. */
  record Explain(Span query, boolean analyze, PlanFormat format) implements ResultStatement {}

  /** {@code DESC table}, {@code SHOW COLUMNS FROM table} */
  record ShowColumns(SqlToken table) implements ResultStatement {}

  /** {@code SHOW CREATE TABLE table} */
  record ShowCreate(SqlToken table) implements ResultStatement {}

  /** {@code SHOW KEYS [FROM table]} */
  record ShowKeys(Optional<SqlToken> table) implements ResultStatement {}

  /** {@code SHOW TABLES [LIKE 'pattern']}, {@code SHOW VIEWS} */
  record ShowTables(boolean onlyViews, String pattern) implements ResultStatement {}

  /** {@code CREATE TABLE name (column, ...) option ...} */
  record CreateTable(Header header, TableDefinition definition) implements Ddl {}

  /** {@code CREATE TABLE name [(name, ...)] option ... AS query} */
  record CreateTableAs(Header header, List<SqlToken> columns, String options, Span query)
      implements Ddl {}

  /** {@code CREATE TABLE name (column, ...) AS LOAD 'path' [USING loader('argument', ...)]} */
  record CreateTableLoad(Header header, TableDefinition definition, Operator.Load load)
      implements Ddl {}

  /** {@code CREATE VIEW name [(name, ...)] AS query | USING PIG 'script'} */
  record CreateView(Header header, ViewDefinition view) implements Ddl {
    /** The statement that declares the view in {@code schema.sql}. */
    public String toDdl() {
      return "CREATE VIEW " + view.name().text() + " " + view.body().text();
    }
  }

  /** {@code ALTER TABLE table ADD ...} */
  record AlterTable(SqlToken table, Span additions) implements Ddl {
    /** The equivalent statement in {@code schema.sql}. */
    public String toDdl() {
      return "ALTER TABLE " + table.text() + " " + additions.text();
    }
  }

  /** {@code DROP TABLE | VIEW [IF EXISTS] name, ...} */
  record Drop(boolean view, boolean ifExists, List<SqlToken> names) implements Ddl {}

  /** {@code INSERT INTO | OVERWRITE table [(column, ...)] VALUES (value, ...), ...} */
  record InsertValues(
      SqlToken table,
      boolean overwrite,
      List<SqlToken> columns,
      List<List<ValuesItem>> rows,
      @Nullable OnConflict onConflict)
      implements Dml {}

  /** {@code INSERT INTO | OVERWRITE table [(column, ...)] query} */
  record InsertQuery(
      SqlToken table,
      boolean overwrite,
      List<SqlToken> columns,
      Span query,
      @Nullable OnConflict onConflict)
      implements Dml {}

  /** {@code INSERT OVERWRITE [LOCAL] DIRECTORY 'path' [ROW FORMAT ...] query} */
  record InsertDirectory(SqlToken path, boolean local, char delimiter, Span query) implements Dml {}

  /** {@code LOAD DATA [LOCAL] INPATH 'path' [OVERWRITE] INTO TABLE table} */
  record LoadData(SqlToken path, boolean local, boolean overwrite, SqlToken table) implements Dml {}

  /** {@code UPDATE table [alias] SET assignment, ... [WHERE condition]} */
  record Update(
      SqlToken table, SqlToken alias, List<Assignment> assignments, @Nullable Span condition)
      implements Dml {}

  /** {@code DELETE FROM table [alias] [WHERE condition]} */
  record Delete(SqlToken table, SqlToken alias, @Nullable Span condition) implements Dml {}

  /** {@code TRUNCATE table, ...} */
  record Truncate(List<SqlToken> tables) implements Dml {}

  /** BEGIN or COMMIT. A ROLLBACK is not expected to undo anything before either. */
  record Commit() implements SqlStatement {}

  /** ROLLBACK. */
  record Rollback() implements SqlStatement {}

  /** {@code DROP DATABASE name} */
  record DropDatabase(SqlToken name, boolean ifExists) implements SqlStatement {}

  /** {@code USE name}, {@code SET search_path = name}, or psql's {@code \c name}. */
  record Use(String database, Span span) implements SqlStatement {}

  /**
   * A statement that other databases need but that affects no result here, such as CREATE INDEX.
   */
  record Ignored() implements SqlStatement {}
}
