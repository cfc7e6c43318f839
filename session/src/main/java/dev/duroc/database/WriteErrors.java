package dev.duroc.database;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.SqlStatement;
import java.util.List;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The errors and warnings of statements that create or change tables. */
final class WriteErrors {
  private static final int MAX_QUOTED_LENGTH = 60;

  private WriteErrors() {}

  static DurocException unknownTable(String name, List<String> known) {
    return Diagnostic.error(ErrorCode.UNKNOWN_RELATION, "no table named `" + name + "`")
        .fix(SpellingSuggester.suggest(name, known, "make it first, with CREATE TABLE"))
        .toException();
  }

  static DurocException notATable(String name, String what) {
    return Diagnostic.error(
            ErrorCode.INVALID_STATEMENT,
            "`" + name + "` is " + what + ", and has no rows to change")
        .fix(copyAdvice(name))
        .toException();
  }

  static DurocException wrongKind(SqlToken name, boolean viewWanted) {
    return Diagnostic.error(
            ErrorCode.INVALID_STATEMENT,
            "`" + name.unquoted() + "` is a " + (viewWanted ? "table" : "view"))
        .at(name.span())
        .fix("write DROP " + (viewWanted ? "TABLE" : "VIEW"))
        .toException();
  }

  static DurocException exists(String kind, SqlStatement.Header header) {
    String keyword = Ascii.toUpperCase(kind);
    String temporary =
        header.temporary()
            ? ""
            : "\nor `CREATE TEMP " + keyword + "` for one that ends with the session";
    return alreadyExists(kind, header.name())
        .fix(
            String.format(
                "write `CREATE OR REPLACE %s` to replace it, or first `DROP %s %s`%s",
                keyword, keyword, header.name().text(), temporary))
        .toException();
  }

  /** The error for a new view whose name belongs to a table, or vice versa. */
  static DurocException nameTaken(String kind, SqlToken name) {
    return alreadyExists(kind, name)
        .fix(
            "choose another name, or first `DROP "
                + Ascii.toUpperCase(kind)
                + " "
                + name.text()
                + "`")
        .toException();
  }

  private static Diagnostic alreadyExists(String kind, SqlToken name) {
    return Diagnostic.error(
            ErrorCode.DUPLICATE_RELATION,
            "the " + kind + " `" + name.unquoted() + "` already exists")
        .at(name.span());
  }

  static DurocException cannotMove(SqlToken table) {
    return alreadyExists("table", table)
        .because("OR REPLACE cannot give it another LOCATION")
        .fix("first `DROP TABLE " + table.text() + "`")
        .toException();
  }

  static DurocException rowsNotOwned(SqlToken table, String path) {
    return Diagnostic.error(
            ErrorCode.FORBIDDEN, "the rows of `" + table.unquoted() + "` cannot be replaced")
        .at(table.span())
        .because("the table is EXTERNAL, or its CREATE did not make `" + path + "`")
        .fix("write `CREATE OR REPLACE EXTERNAL TABLE` to keep them, or use INSERT OVERWRITE")
        .toException();
  }

  static DurocException userOwnedFile(String table, String path) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table + "` is your own `" + path + "`")
        .because("Duroc edits no data file that it did not write")
        .fix(copyAdvice(table))
        .toException();
  }

  static DurocException undeclared(String table) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table + "` cannot be changed")
        .because("`schema.sql` does not declare it")
        .fix(copyAdvice(table))
        .toException();
  }

  static DurocException ownedByOtherTable(String table, String owner) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table + "` cannot be changed")
        .because("its rows belong to the table `" + owner + "`")
        .fix("change `" + owner + "`, or " + copyAdvice(table))
        .toException();
  }

  /** The suggested fix for rows that cannot be changed in place. */
  static String copyAdvice(String table) {
    return String.format(
        "work on a copy: `CREATE TABLE %s AS SELECT * FROM %s`",
        SqlParser.quoteIfNeeded(
            table.replaceAll("[^\\p{L}\\p{N}]+", "_").replaceFirst("^_", "") + "_copy"),
        SqlParser.quoteIfNeeded(table));
  }

  static Diagnostic cannotDropFile(SqlToken table, String path) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table.unquoted() + "` cannot be dropped")
        .at(table.span())
        .because("it is `" + path + "`, and DROP deletes only what a table's own CREATE made")
        .fix("move it out of the data directory, or delete it with `rm`");
  }

  static Diagnostic rowsNotDeleted(SqlToken table, String path) {
    return Diagnostic.warning("the rows of `" + table.unquoted() + "` stay in `" + path + "`")
        .at(table.span())
        .because("DROP deletes only a folder that the table's own CREATE made")
        .fix("if no other table reads them, delete the folder with `rm`");
  }

  static DurocException locationOccupied(TableDefinition table, String path) {
    return Diagnostic.error(
            ErrorCode.OUTPUT_EXISTS, "`" + path + "` is where `" + table.name() + "` would be kept")
        .at(table.span())
        .fix("choose another name, or move what is there")
        .toException();
  }

  static DurocException foreignFile(String path) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + path + "` holds rows of this table")
        .because("Duroc did not make that file, and so does not change it")
        .fix("move it out of the folder, and add its rows with LOAD DATA")
        .toException();
  }

  static DurocException directoryInUse(SqlToken path) {
    return Diagnostic.error(ErrorCode.OUTPUT_EXISTS, "`" + path.unquoted() + "` is in use")
        .at(path.span())
        .because("it is a table, or holds files that Duroc did not make")
        .fix("choose a new name, or delete it first with `rmf`")
        .toException();
  }

  static DurocException badName(TableDefinition table) {
    return Diagnostic.error(
            ErrorCode.INVALID_STATEMENT, "a table cannot be named `" + table.name() + "`")
        .at(table.span())
        .because("its folder gets the same name")
        .fix("start with a letter, and continue with letters, digits, spaces, `_` and `-`")
        .toException();
  }

  static DurocException schemaNotUtf8(SchemaFile schema) {
    return Diagnostic.error(ErrorCode.MALFORMED_FILE, "`" + schema.name() + "` cannot be changed")
        .because("it is not UTF-8 text")
        .fix("save it as UTF-8")
        .toException();
  }

  static DurocException unknownColumn(TableDefinition table, String name, Span span) {
    List<String> columns = Lists.transform(table.columns(), Table.Column::name);
    return Diagnostic.error(ErrorCode.UNKNOWN_FIELD, "no column named `" + name + "`")
        .at(span)
        .because("`" + table.name() + "` has " + String.join(", ", columns))
        .fix(SpellingSuggester.suggest(name, columns, "use one of those names"))
        .toException();
  }

  static DurocException duplicateColumn(SqlToken column) {
    return Diagnostic.error(ErrorCode.DUPLICATE_NAME, "`" + column.unquoted() + "` is given twice")
        .at(column.span())
        .toException();
  }

  static DurocException wrongCount(
      TableDefinition table, List<SqlToken> names, int count, Span values) {
    List<String> columns =
        names.isEmpty()
            ? Lists.transform(table.columns(), Table.Column::name)
            : Lists.transform(names, SqlToken::unquoted);
    return Diagnostic.error(
            ErrorCode.SYNTAX,
            "there are too " + (count > columns.size() ? "many" : "few") + " values")
        .at(values)
        .because(count + " for " + String.join(", ", columns))
        .fix("give one value for each column")
        .toException();
  }

  static DurocException unevenRows(Span row) {
    return Diagnostic.error(
            ErrorCode.SYNTAX, "this row does not have the same number of values as the first")
        .at(row)
        .fix("write NULL or DEFAULT for one that is missing")
        .toException();
  }

  static DurocException wrongType(Table.Column column, String what) {
    return Diagnostic.error(ErrorCode.TYPE_MISMATCH, "`" + column.name() + "` cannot hold " + what)
        .because("it is " + column.type().typeName())
        .fix("check the order of the values, or CAST this one; a date goes in quotes")
        .toException();
  }

  static DurocException tooLong(String text, int maxLength) {
    return Diagnostic.error(ErrorCode.TOO_LONG, quote(text) + " is too long")
        .because("it has " + text.codePointCount(0, text.length()) + " characters")
        .fix("shorten it to " + maxLength + ", or declare the column as TEXT")
        .toException();
  }

  static DurocException unreadable(String field, SqlTypeName type) {
    return Diagnostic.error(
            ErrorCode.OUT_OF_RANGE, "a table cannot hold the " + type + " " + quote(field))
        .toException();
  }

  static DurocException blankRow() {
    return Diagnostic.error(
            ErrorCode.BAD_VALUE, "a row with no values cannot be added to this table")
        .because("it would be a line of only delimiters, and those are skipped in its files")
        .fix("declare the table with `TBLPROPERTIES ('blank.rows' = 'keep')`")
        .toException();
  }

  static DurocException needsQuotes(String field) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, quote(field) + " cannot be written to these files")
        .because(
            "they have no quotes, so a string cannot be empty or contain a delimiter or a line break")
        .toException();
  }

  static DurocException missingValue(TableDefinition table, Table.Column column) {
    return Diagnostic.error(
            ErrorCode.MISSING_VALUE, "`" + table.name() + "." + column.name() + "` cannot be NULL")
        .because("it is NOT NULL, or part of the primary key")
        .fix("give it a value")
        .toException();
  }

  static DurocException duplicateKey(
      TableDefinition table, List<Table.Column> key, @Nullable String[] row) {
    String values =
        key.stream()
            .map(column -> column.name() + " = " + quote(String.valueOf(row[column.position()])))
            .collect(joining(" and "));
    return Diagnostic.error(
            ErrorCode.DUPLICATE_KEY, "`" + table.name() + "` would have two rows with " + values)
        .because("that is a key of the table")
        .fix("give this row another key, or UPDATE the one that is there")
        .toException();
  }

  static DurocException cannotRollBack() {
    return Diagnostic.error(ErrorCode.UNSUPPORTED, "nothing was rolled back")
        .because("there are no transactions, so each statement took effect as it ran")
        .fix("undo the changes with statements of their own")
        .toException();
  }

  static DurocException cannotDropDirectory(SqlToken name) {
    return Diagnostic.unsupported("dropping `" + name.unquoted() + "`")
        .at(name.span())
        .because("it is the data directory")
        .fix("name each table in DROP TABLE")
        .toException();
  }

  static Diagnostic nothingDropped(Span statement) {
    return Diagnostic.warning("no table was dropped")
        .at(statement)
        .because("the one database is the data directory")
        .fix("name each table in DROP TABLE");
  }

  private static String quote(String text) {
    return "`" + StringUtils.abbreviate(text, MAX_QUOTED_LENGTH) + "`";
  }
}
