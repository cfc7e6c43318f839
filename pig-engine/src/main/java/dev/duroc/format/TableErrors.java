package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.row.Slice;

/** The ways in which a SQL table's file can disagree with its columns. */
final class TableErrors {
  private TableErrors() {}

  static DurocException wrongWidth(String where, int found, FileFormat.Table table) {
    String fields = found == 1 ? "1 field" : found + " fields";
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "%s has %s where %d are expected".formatted(where, fields, table.width()))
        .fix(
            found > table.width() && table.quoted()
                ? "put double quotes round any value that holds the delimiter"
                : "give every row one field for each column, even if it is empty")
        .toException();
  }

  static DurocException badValue(String where, ScanSpec.Column column, Slice value) {
    String type = column.source().parser().typeName();
    return Diagnostic.error(
            ErrorCode.BAD_VALUE,
            "%s at %s does not fit column `%s`"
                .formatted(BadValues.quote(value), where, column.name()))
        .at(column.source().span())
        .because("`%s` has the type %s".formatted(column.name(), type))
        .fix("correct the value, or declare a type that holds it in `schema.sql`")
        .toException();
  }

  static DurocException missingValue(String where, ScanSpec.Column column) {
    return Diagnostic.error(
            ErrorCode.NULL_VALUE, "column `%s` is empty at %s".formatted(column.name(), where))
        .at(column.source().span())
        .because("it is declared NOT NULL")
        .fix("fill in the value, or let the column be NULL in `schema.sql`")
        .toException();
  }

  static DurocException notUtf8(String where, ScanSpec.Column column) {
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "column `%s` at %s is not UTF-8".formatted(column.name(), where))
        .because("the file was probably saved in another encoding, such as Windows-1252")
        .fix("save it as UTF-8")
        .toException();
  }
}
