package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.row.Slice;
import dev.duroc.storage.InputFile;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import java.util.Optional;

/** The ways in which a SQL table's file can disagree with its columns. */
final class TableErrors {
  private static final String NAME_THE_ENCODING =
      "save it as UTF-8, or name its encoding: `SET tables.TABLE.serialization.encoding 'windows-1252';`";

  private TableErrors() {}

  static DurocException wrongWidth(String where, int found, FileFormat.Table table) {
    String fields = found == 1 ? "1 field" : found + " fields";
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "%s has %s where %d are expected".formatted(where, fields, table.width()))
        .fix(
            found > table.width() && table.dialect().quoted()
                ? "put double quotes round any value that holds the delimiter"
                : "give every row one field for each column, even if it is empty")
        .toException();
  }

  static DurocException badValue(String where, ScanSpec.Column column, Slice value) {
    String type = column.source().parser().typeName();
    String subject = BadValues.quote(value) + " at " + where;
    Optional<Diagnostic> ambiguity = column.source().parser().ambiguity(value.toString(), subject);
    if (ambiguity.isPresent()) {
      return ambiguity.get().toException();
    }
    return Diagnostic.error(
            ErrorCode.BAD_VALUE, subject + " does not fit column `" + column.name() + "`")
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
        .because("the file, or a part of it, was saved in another encoding")
        .fix(NAME_THE_ENCODING)
        .toException();
  }

  static DurocException newKey(String where, String key) {
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE, where + " has the key `" + key + "`, which is no column")
        .fix("declare the table's columns in `schema.sql`")
        .toException();
  }

  static DurocException footerLike(FileRange range) {
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "the last row of `" + range.file().name() + "` may be a total or a remark")
        .fix("remove it")
        .toException();
  }

  /** The same fault, where it may only show that the first rows of a table were misleading. */
  static DurocException wrongGuess(DurocException fault) {
    Diagnostic found = fault.diagnostic();
    if (found.code() != ErrorCode.BAD_VALUE && found.code() != ErrorCode.MALFORMED_FILE) {
      return fault;
    }
    return new Diagnostic(
            ErrorCode.WRONG_GUESS, found.summary(), found.span(), found.cause(), found.fix())
        .note(
            "the table was judged by its first rows; to judge by all, first run `SET tables.sample 'all';`")
        .toException();
  }

  static Diagnostic blankRows(FileRange range) {
    return Diagnostic.oddFile(
            "the rows of `" + range.file().name() + "` that hold only delimiters are passed over")
        .at(range.file().span())
        .fix("to read each as a row of NULLs: `SET tables.blank.rows 'keep';`");
  }

  static Diagnostic failedFormula(FileRange range, ScanSpec.Column column, String text) {
    return Diagnostic.oddFile(
            "`%s` in column `%s` of `%s` is read as NULL"
                .formatted(text, column.name(), range.file().name()))
        .at(range.file().span())
        .because("a spreadsheet writes it for a formula that failed");
  }

  static DurocException unreadable(FileRange range, IOException cause) {
    return cause instanceof CharacterCodingException
        ? Diagnostic.error(
                ErrorCode.MALFORMED_FILE,
                "`%s` is not all %s text"
                    .formatted(range.file().name(), range.framing().encoding()))
            .fix(NAME_THE_ENCODING)
            .toException()
        : unreadable(range.file(), cause);
  }

  static DurocException unreadable(InputFile file, IOException cause) {
    return Diagnostic.error(ErrorCode.IO, "cannot read `" + file.name() + "`")
        .at(file.span())
        .because(
            Objects.toString(cause.getMessage(), "").lines().findFirst().orElse("it ends too soon"))
        .fix("check that the file is whole and that you may read it")
        .toException();
  }
}
