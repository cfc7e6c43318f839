package dev.duroc.database.store;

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

/** The errors and warnings of statements that create or change tables. */
public final class WriteErrors {
  private static final int MAX_QUOTED_LENGTH = 60;

  private WriteErrors() {}

  public static DurocException notATable(String name, String what) {
    return Diagnostic.error(
            ErrorCode.INVALID_STATEMENT,
            "`" + name + "` is " + what + ", and has no rows to change")
        .fix(copyAdvice(name))
        .toException();
  }

  public static DurocException wrongKind(String verb, SqlToken name, boolean viewWanted) {
    return Diagnostic.error(
            ErrorCode.WRONG_OBJECT_TYPE,
            "`" + name.unquoted() + "` is a " + (viewWanted ? "table" : "view"))
        .at(name.span())
        .fix("write " + verb + " " + (viewWanted ? "TABLE" : "VIEW"))
        .toException();
  }

  public static DurocException exists(String kind, SqlStatement.Header header) {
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
  public static DurocException nameTaken(String kind, SqlToken name) {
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

  public static DurocException cannotMove(SqlToken table) {
    return alreadyExists("table", table)
        .because("OR REPLACE cannot give it another LOCATION")
        .fix("first `DROP TABLE " + table.text() + "`")
        .toException();
  }

  public static DurocException rowsNotOwned(SqlToken table, String path) {
    return Diagnostic.error(
            ErrorCode.FORBIDDEN, "the rows of `" + table.unquoted() + "` cannot be replaced")
        .at(table.span())
        .because("the table is EXTERNAL, or its CREATE did not make `" + path + "`")
        .fix("write `CREATE OR REPLACE EXTERNAL TABLE` to keep them, or use INSERT OVERWRITE")
        .toException();
  }

  public static DurocException userOwnedFile(String table, String path) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table + "` is your own `" + path + "`")
        .because("Duroc edits no data file that it did not write")
        .fix(copyAdvice(table))
        .toException();
  }

  public static DurocException inMetastore(String table) {
    return Diagnostic.unsupported("this statement for `" + table + "`")
        .because(
            "it is in the metastore, where Duroc creates and drops tables, adds partitions, and runs INSERT")
        .fix("run it in Hive")
        .toException();
  }

  public static DurocException notEditable(String table) {
    return Diagnostic.unsupported("changing the stored rows of `" + table + "`")
        .because(
            "the files of a partitioned table, and of one of Parquet, ORC or Avro, are only added and replaced")
        .fix(
            "write `INSERT OVERWRITE TABLE "
                + SqlParser.quoteIfNeeded(table)
                + " SELECT ...` with the rows that it should have or, for other columns, CREATE TABLE ... AS")
        .toException();
  }

  public static DurocException needsLocation(String table, Span declaration) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table + "` has no folder")
        .at(declaration)
        .fix("declare it with a LOCATION")
        .toException();
  }

  public static DurocException undeclared(String table) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table + "` cannot be changed")
        .because("`schema.sql` does not declare it")
        .fix(copyAdvice(table))
        .toException();
  }

  public static DurocException ownedByOtherTable(String table, String owner) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table + "` cannot be changed")
        .because("its rows belong to the table `" + owner + "`")
        .fix("change `" + owner + "`, or " + copyAdvice(table))
        .toException();
  }

  /** The suggested fix for rows that cannot be changed in place. */
  public static String copyAdvice(String table) {
    return String.format(
        "work on a copy: `CREATE TABLE %s AS SELECT * FROM %s`",
        SqlParser.quoteIfNeeded(
            table.replaceAll("[^\\p{L}\\p{N}]+", "_").replaceFirst("^_", "") + "_copy"),
        SqlParser.quoteIfNeeded(table));
  }

  public static Diagnostic cannotDropFile(SqlToken table, String path) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + table.unquoted() + "` cannot be dropped")
        .at(table.span())
        .because("it is `" + path + "`, and DROP deletes only what a table's own CREATE made")
        .fix("move it out of the data directory, or delete it with `rm`");
  }

  public static Diagnostic rowsNotDeleted(String table, Span span, String path) {
    return Diagnostic.warning("the rows of `" + table + "` stay in `" + path + "`")
        .at(span)
        .because("DROP deletes only a folder that the table's own CREATE made")
        .fix("if no other table reads them, delete the folder with `rm`");
  }

  public static DurocException locationOccupied(TableDefinition table, String path) {
    return locationOccupied(table.name(), table.span(), path);
  }

  public static DurocException locationOccupied(String name, Span span, String path) {
    return Diagnostic.error(
            ErrorCode.OUTPUT_EXISTS, "`" + path + "` is where `" + name + "` would be kept")
        .at(span)
        .fix("choose another name, or move what is there")
        .toException();
  }

  public static DurocException foreignFile(String path) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, "`" + path + "` holds rows of this table")
        .because("Duroc did not make that file, and so does not change it")
        .fix("move it out of the folder, and add its rows with LOAD DATA")
        .toException();
  }

  public static DurocException directoryInUse(SqlToken path) {
    return Diagnostic.error(ErrorCode.OUTPUT_EXISTS, "`" + path.unquoted() + "` is in use")
        .at(path.span())
        .because("it is a table, or holds files that Duroc did not make")
        .fix("choose a new name, or delete it first with `rmf`")
        .toException();
  }

  public static DurocException badName(String kind, String name, Span span) {
    return Diagnostic.error(
            ErrorCode.INVALID_STATEMENT, "a " + kind + " cannot be named `" + name + "`")
        .at(span)
        .because("its folder gets the same name")
        .fix("start with a letter, and continue with letters, digits, spaces, `_` and `-`")
        .toException();
  }

  public static DurocException schemaNotUtf8(SchemaFile schema) {
    return Diagnostic.error(ErrorCode.MALFORMED_FILE, "`" + schema.name() + "` cannot be changed")
        .because("it is not UTF-8 text")
        .fix("save it as UTF-8")
        .toException();
  }

  public static DurocException unknownColumn(TableDefinition table, String name, Span span) {
    List<String> columns = Lists.transform(table.columns(), Table.Column::name);
    return Diagnostic.error(ErrorCode.UNKNOWN_FIELD, "no column named `" + name + "`")
        .at(span)
        .because("`" + table.name() + "` has " + String.join(", ", columns))
        .fix(SpellingSuggester.suggest(name, columns, "use one of those names"))
        .toException();
  }

  public static DurocException duplicateColumn(SqlToken column) {
    return Diagnostic.error(ErrorCode.DUPLICATE_NAME, "`" + column.unquoted() + "` is given twice")
        .at(column.span())
        .toException();
  }

  public static DurocException wrongCount(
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

  public static DurocException unevenRows(Span row) {
    return Diagnostic.error(
            ErrorCode.SYNTAX, "this row does not have the same number of values as the first")
        .at(row)
        .fix("write NULL or DEFAULT for one that is missing")
        .toException();
  }

  public static DurocException wrongType(Table.Column column, String what) {
    return Diagnostic.error(ErrorCode.TYPE_MISMATCH, "`" + column.name() + "` cannot hold " + what)
        .because("it is " + column.type().typeName())
        .fix("check the order of the values, or CAST this one; a date goes in quotes")
        .toException();
  }

  public static DurocException tooLong(String text, int maxLength) {
    return Diagnostic.error(ErrorCode.TOO_LONG, quote(text) + " is too long")
        .because("it has " + text.codePointCount(0, text.length()) + " characters")
        .fix("shorten it to " + maxLength + ", or declare the column as TEXT")
        .toException();
  }

  public static DurocException unreadable(String field, SqlTypeName type) {
    return Diagnostic.error(
            ErrorCode.OUT_OF_RANGE, "a table cannot hold the " + type + " " + quote(field))
        .toException();
  }

  public static DurocException blankRow() {
    return Diagnostic.error(
            ErrorCode.BAD_VALUE, "a row with no values cannot be added to this table")
        .because("it would be a line of only delimiters, and those are skipped in its files")
        .fix("declare the table with `TBLPROPERTIES ('blank.rows' = 'keep')`")
        .toException();
  }

  public static DurocException needsQuotes(String field) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, quote(field) + " cannot be written to these files")
        .because(
            "they have no quotes, so a string cannot be empty or contain a delimiter or a line break")
        .toException();
  }

  public static String quote(String text) {
    return "`" + StringUtils.abbreviate(text, MAX_QUOTED_LENGTH) + "`";
  }
}
