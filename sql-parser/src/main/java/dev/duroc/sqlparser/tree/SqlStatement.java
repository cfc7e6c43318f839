package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A SQL statement as the user wrote it: names are unresolved. */
public sealed interface SqlStatement {
  /** The text of the query that the statement shows, writes or defines as a view. */
  default Optional<Span> querySpan() {
    return this instanceof WithQuery holder ? Optional.of(holder.query().span()) : Optional.empty();
  }

  /** A statement that shows or writes the rows of a query. */
  sealed interface WithQuery extends SqlStatement {
    ParsedSql query();
  }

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
    public Span toDdl(Span body) {
      // Generated columns are in the default dialect, whatever the statement's is.
      String spelling =
          name.span().dialect() == body.dialect()
              ? name.text()
              : Quoting.identifier(name.unquoted());
      return Span.of(
          "CREATE " + (external ? "EXTERNAL " : "") + "TABLE " + spelling + " " + body.text(),
          body.dialect());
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

  /** {@code [ILLUSTRATE | DESCRIBE | TRANSLATE] query} */
  record Query(Mode mode, ParsedSql query) implements ResultStatement, WithQuery {}

  /** {@code TRANSLATE alias [TO dialect]} */
  record TranslateAlias(SqlToken alias, Optional<SqlToken> dialect) implements ResultStatement {}

  /** {@code SHOW name} */
  record ShowSetting(TableSyntax.Text name) implements ResultStatement {}

  /** EXPLAIN. With {@code analyze}, the query runs and its rows are discarded. */
  record Explain(Span query, boolean analyze, PlanFormat format) implements ResultStatement {}

  /** {@code DESC table}, {@code SHOW COLUMNS FROM table} */
  record ShowColumns(SqlToken table) implements ResultStatement {}

  /** {@code SHOW CREATE TABLE table} */
  record ShowCreate(SqlToken table) implements ResultStatement {}

  /** {@code SHOW KEYS [FROM table]} */
  record ShowKeys(Optional<SqlToken> table) implements ResultStatement {}

  /** {@code SHOW TABLES [IN schema] [LIKE 'pattern']}, {@code SHOW VIEWS} */
  record ShowTables(boolean onlyViews, Optional<SqlToken> schema, String pattern)
      implements ResultStatement {}

  /** {@code CREATE TABLE name (column, ...) option ...} */
  record CreateTable(Header header, TableSyntax table) implements Ddl {}

  /** {@code CREATE TABLE name [(name, ...)] option ... AS query} */
  record CreateTableAs(Header header, List<SqlToken> columns, String options, ParsedSql query)
      implements Ddl, WithQuery {}

  /** {@code CREATE TABLE name (column, ...) AS LOAD 'path' [USING loader('argument', ...)]} */
  record CreateTableLoad(
      Header header,
      TableSyntax table,
      SqlToken path,
      @Nullable Span loader,
      List<SqlToken> arguments)
      implements Ddl {}

  /** {@code CREATE VIEW name [(name, ...)] AS query | USING PIG 'script'} */
  record CreateView(Header header, ViewDefinition view) implements Ddl {
    /** The statement that declares the view in {@code schema.sql}. */
    public Span toDdl() {
      return Span.of(
          "CREATE VIEW " + view.name().text() + " " + view.body().text(), view.body().dialect());
    }

    @Override
    public Optional<Span> querySpan() {
      return view.script() == null ? Optional.of(view.query()) : Optional.empty();
    }
  }

  /** {@code ALTER TABLE table ADD ...} */
  record AlterTable(SqlToken table, TableSyntax additions) implements Ddl {
    /** The equivalent statement in {@code schema.sql}. */
    public Span toDdl() {
      return Span.of(
          "ALTER TABLE " + table.text() + " " + additions.span().text(), table.span().dialect());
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
      ParsedSql query,
      @Nullable OnConflict onConflict)
      implements Dml, WithQuery {}

  /** {@code INSERT OVERWRITE [LOCAL] DIRECTORY 'path' [ROW FORMAT ...] query} */
  record InsertDirectory(
      SqlToken path, boolean local, List<TableSyntax.Option> options, ParsedSql query)
      implements Dml, WithQuery {}

  /** {@code LOAD DATA [LOCAL] INPATH 'path' [OVERWRITE] INTO TABLE table} */
  record LoadData(SqlToken path, boolean local, boolean overwrite, SqlToken table) implements Dml {}

  /** {@code UPDATE table [alias] SET assignment, ... [WHERE condition]} */
  record Update(
      SqlToken table, SqlToken alias, List<Assignment> assignments, @Nullable ParsedSql condition)
      implements Dml {}

  /** {@code DELETE FROM table [alias] [WHERE condition]} */
  record Delete(SqlToken table, SqlToken alias, @Nullable ParsedSql condition) implements Dml {}

  /** {@code TRUNCATE table, ...} */
  record Truncate(List<SqlToken> tables) implements Dml {}

  /** BEGIN or COMMIT. A ROLLBACK is not expected to undo anything before either. */
  record Commit() implements SqlStatement {}

  /** ROLLBACK. */
  record Rollback() implements SqlStatement {}

  /** A setting and its new value, which is null for its default. */
  record Setting(TableSyntax.Text name, TableSyntax.@Nullable Text value) {}

  /** {@code SET name = value, ...}, {@code SET TIME ZONE zone} or {@code RESET name} */
  record SetSettings(List<Setting> settings) implements SqlStatement {}

  /** {@code DROP DATABASE name} */
  record DropDatabase(SqlToken name, boolean ifExists) implements SqlStatement {}

  /** {@code USE name}, {@code SET search_path = name}, or psql's {@code \c name}. */
  record Use(String database, Span span) implements SqlStatement {}

  /**
   * A statement that other databases need but that affects no result here, such as CREATE INDEX.
   */
  record Ignored() implements SqlStatement {}
}
