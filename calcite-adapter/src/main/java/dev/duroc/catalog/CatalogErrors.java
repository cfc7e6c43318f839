package dev.duroc.catalog;

import dev.duroc.catalog.sniffer.CsvLayout;
import dev.duroc.catalog.sniffer.CsvSample;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.catalog.sniffer.SampledRow;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqltype.LocalizedValue;
import java.util.List;
import java.util.Objects;

/** Errors in {@code schema.sql} or in the files of a table. */
public final class CatalogErrors {
  static final String SAVE_AS_TABLE = "save its rows as CSV, JSON, Parquet, ORC or Avro";

  private CatalogErrors() {}

  static DurocException empty(TableFiles files) {
    return malformed("`" + files.path() + "` is empty, so its columns are not known")
        .fix("add a header, or declare `" + files.name() + "` in schema.sql")
        .toException();
  }

  static DurocException headerMismatch(CsvSample sample, SampledRow header, Table.Column missing) {
    return malformed(
            "the header of `" + sample.file().name() + "` has no column `" + missing.name() + "`")
        .at(missing.span())
        .because("its first row is " + header.quote(sample.dialect().delimiter()))
        .fix(
            SpellingSuggester.suggest(
                missing.name(),
                header.cells(),
                "use the same names in both places, or take the columns in order with"
                    + " `TBLPROPERTIES ('skip.header.line.count' = '"
                    + header.line()
                    + "')`"))
        .toException();
  }

  static DurocException repeatedInHeader(CsvSample sample, Table.Column column) {
    return malformed(
            "the header of `" + sample.file().name() + "` has `" + column.name() + "` twice")
        .at(column.span())
        .fix("rename one of them")
        .toException();
  }

  static DurocException differentHeaders(CsvLayout first, CsvLayout other) {
    char delimiter = first.sample().dialect().delimiter();
    return malformed(
            "`%s` and `%s` have different headers"
                .formatted(other.sample().file().name(), first.sample().file().name()))
        .because(
            "they start with "
                + other.first().quote(delimiter)
                + " and "
                + first.first().quote(delimiter))
        .fix("the files of one table must share a column; name the others by their own paths")
        .toException();
  }

  static Diagnostic ambiguous(String subject, LocalizedValue value, boolean date) {
    ReadOption option = date ? ReadOption.DATE_ORDER : ReadOption.DECIMAL_MARK;
    String european = date ? "dmy" : ",";
    return Diagnostic.error(
            ErrorCode.BAD_VALUE,
            subject + " could be " + value.european() + " or " + value.american())
        .because(
            "nothing in the file shows whether "
                + (date
                    ? "the day or the month comes first"
                    : "decimals follow a comma or a point"))
        .fix(
            "for the first, %s and for the second, %s\nin schema.sql, write `TBLPROPERTIES ('%s' = '%s')`"
                .formatted(
                    option.set(european), option.set(date ? "mdy" : "."), option.key(), european));
  }

  static Diagnostic noSuchKey(Table.Column column, List<String> keys) {
    return Diagnostic.fileWarning(
            "`"
                + column.name()
                + "` is NULL where objects lack that key, as all the sampled ones do")
        .at(column.span())
        .fix(
            SpellingSuggester.suggest(
                column.name(), keys, "give the column the name that the file uses"));
  }

  static DurocException damagedSchema(TableFiles files, String why) {
    return malformed("the `.pig_schema` of `" + files.path() + "` cannot be used")
        .because(why)
        .fix("fix it, or declare the table in schema.sql")
        .toException();
  }

  static DurocException severalFiles(String table, List<String> files) {
    return Diagnostic.error(ErrorCode.DUPLICATE_NAME, "`" + table + "` could be several files")
        .because("the data directory holds " + String.join(" and ", files))
        .fix("rename or move all but one")
        .toException();
  }

  static DurocException noFile(TableDefinition table, List<String> files) {
    String expected = Objects.requireNonNullElse(table.location(), table.name() + ".csv");
    return Diagnostic.error(
            ErrorCode.MISSING_FILE, "no file holds the table `" + table.name() + "`")
        .at(table.span())
        .because("it is declared here")
        .fix(
            SpellingSuggester.suggest(
                expected, files, "put `" + expected + "` in the data directory"))
        .toException();
  }

  static DurocException notYetRun(TableDefinition table) {
    return Diagnostic.error(
            ErrorCode.MISSING_FILE, "no file holds the table `" + table.name() + "`")
        .at(table.span())
        .because("it is declared here, and the INSERTs of this file have not been run")
        .fix("run them once, with `duroc run schema.sql`")
        .toException();
  }

  static DurocException declaredTwice(String what, SqlToken name) {
    return Diagnostic.error(
            ErrorCode.DUPLICATE_NAME,
            "the " + what + " `" + name.unquoted() + "` is declared twice")
        .at(name.span())
        .fix("remove or rename one of them")
        .toException();
  }

  static DurocException alteredBeforeDeclared(SqlToken name) {
    return Diagnostic.error(ErrorCode.UNKNOWN_RELATION, "no table named `" + name.unquoted() + "`")
        .at(name.span())
        .because("no CREATE TABLE before this line declares it")
        .toException();
  }

  static DurocException notADeclaration(SqlToken first) {
    return Diagnostic.unsupported("`" + first.text() + "` in schema.sql")
        .at(first.span())
        .because("schema.sql declares tables, and their rows come from files")
        .fix("keep the CREATE TABLE statements, and put each table's rows in NAME.csv")
        .toException();
  }

  static DurocException badDelimiter(Span literal) {
    return Diagnostic.error(ErrorCode.SYNTAX, "a delimiter is one ASCII character")
        .at(literal)
        .fix("write one such as `','`, `'\\t'` or `'\\001'`")
        .toException();
  }

  private static Diagnostic malformed(String summary) {
    return Diagnostic.error(ErrorCode.MALFORMED_FILE, summary);
  }

  static DurocException notAnAddition(SqlToken table) {
    return Diagnostic.unsupported("this ALTER TABLE in schema.sql")
        .at(table.span())
        .because("there it can only add to a definition")
        .fix("change the CREATE TABLE instead")
        .toException();
  }

  static DurocException notATable(String file, String kind) {
    return malformed("`" + file + "` is " + kind).fix(SAVE_AS_TABLE).toException();
  }

  static DurocException differentFormats(String first, String other) {
    return malformed("`%s` and `%s` have different formats".formatted(other, first))
        .fix("name the files of one format by a path, such as `'folder/*.parquet'`")
        .toException();
  }

  static DurocException tooManyLayouts(String path, int limit) {
    return Diagnostic.error(
            ErrorCode.LIMIT_EXCEEDED,
            "the files of `" + path + "` have over " + limit + " different headers")
        .toException();
  }

  static DurocException inNoHeader(String path, Table.Column column) {
    return malformed("no file of `" + path + "` has the column `" + column.name() + "`")
        .at(column.span())
        .because("it is declared here")
        .fix("declare it by the name that the headers give it")
        .toException();
  }

  static DurocException lacksColumn(String file, Table.Column column) {
    return Diagnostic.error(
            ErrorCode.NULL_VALUE, "`" + file + "` has no column `" + column.name() + "`")
        .at(column.span())
        .because("it is declared NOT NULL")
        .toException();
  }

  static DurocException otherPartitions(String folder, List<String> found, List<String> declared) {
    return malformed("`" + folder + "` is partitioned by " + String.join(", ", found))
        .because("the table declares " + String.join(", ", declared))
        .fix("name its keys in PARTITIONED BY, in that order")
        .toException();
  }

  static DurocException outsidePartitions(String path, String key) {
    return malformed("`" + path + "` is in no partition")
        .because("only folders named `" + key + "=...` belong there")
        .fix("move it into one, or start its name with `_`")
        .toException();
  }

  static DurocException badPartition(String folder, PartitionName name, Table.Column key) {
    return Diagnostic.error(
            ErrorCode.BAD_VALUE,
            "the partition `" + name + "` of `" + folder + "` does not fit its column")
        .at(key.span())
        .because(
            "`"
                + key.name()
                + "` is "
                + key.type().typeName()
                + (key.nullable() ? "" : " NOT NULL"))
        .fix("rename the folder, or declare the key as text")
        .toException();
  }

  /**
   * The error for what a sample of a table's partitions did not show. The query is planned again.
   */
  public static DurocException notInSample(String what) {
    return Diagnostic.error(
            ErrorCode.INFERENCE_MISMATCH, what + " does not fit the table's columns")
        .because("they were inferred from other partitions")
        .fix("to use all of them, first run `SET tables.sample 'all';`")
        .toException();
  }

  static DurocException storedOtherwise(TableDefinition table, String folder) {
    return malformed("`" + folder + "` holds plain text that Duroc wrote")
        .at(table.span())
        .because("this declaration has STORED AS or PARTITIONED BY")
        .fix("copy the rows with CREATE TABLE ... AS, under another name")
        .toException();
  }

  static Diagnostic badPartitionKey(String key, String why, Span table) {
    return Diagnostic.error(
            ErrorCode.INVALID_TABLE_DEFINITION, "`" + key + "` cannot be a partition key")
        .at(table)
        .because(why);
  }
}
