package dev.duroc.catalog.survey;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.util.Objects;

/** What a look at a file can find wrong with it, or worth a warning. */
public final class SurveyErrors {
  private SurveyErrors() {}

  public static DurocException unreadable(String file, IOException cause) {
    return Diagnostic.error(ErrorCode.IO, "cannot read `" + file + "`")
        .because(Objects.toString(cause.getMessage(), "it ends too early"))
        .toException();
  }

  public static DurocException tooWide(String file) {
    return Diagnostic.error(
            ErrorCode.LIMIT_EXCEEDED, "`" + file + "` has over " + Survey.MOST_COLUMNS + " columns")
        .fix("read it with Pig Latin's LOAD, which needs no schema")
        .toException();
  }

  public static DurocException ragged(Layout layout) {
    Opening opening = layout.opening();
    Row first = layout.first();
    Row other =
        opening.rows().stream()
            .filter(row -> row.size() == layout.width())
            .findFirst()
            .orElseThrow();
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "the rows of `" + opening.file().name() + "` have different numbers of fields")
        .because(
            "line %d has %d, but line %d has %d: %s"
                .formatted(
                    first.line(), first.size(), other.line(), other.size(), quote(opening, other)))
        .fix(
            "put quotes round a field that holds a delimiter, or pass over a title with "
                + Option.SKIP_HEADER.setFor(opening.file(), String.valueOf(other.line() - 1)))
        .toException();
  }

  static DurocException longLine(String file) {
    return Diagnostic.error(
            ErrorCode.LIMIT_EXCEEDED, "a line of `" + file + "` is longer than 64 MB")
        .fix("check that the file is text with line breaks")
        .toException();
  }

  static DurocException notText(TextFile file) {
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE, "`" + file.name() + "` does not look like text")
        .because(
            "its first line has zero bytes, as a workbook has, or UTF-16 with no byte order mark")
        .fix("save it as CSV, or name its encoding: " + Option.ENCODING.setFor(file, "UTF-16LE"))
        .toException();
  }

  static Diagnostic guessedEncoding(TextFile file) {
    return Diagnostic.oddFile("`" + file.name() + "` is not UTF-8, so it is read as Windows-1252")
        .fix(
            "to confirm that, or with another name to change it: "
                + Option.ENCODING.setFor(file, "windows-1252"));
  }

  static Diagnostic passedOver(Opening opening, Row row, String what, Option option) {
    return Diagnostic.oddFile(place(opening, row) + " is passed over as " + what)
        .because("it is " + quote(opening, row))
        .fix("if it is data, say so with " + option.setFor(opening.file(), "0"));
  }

  static Diagnostic keptTotal(Opening opening, Row row) {
    return Diagnostic.oddFile(place(opening, row) + " is read as a row, though it may be a total")
        .because("it is " + quote(opening, row) + ", but the rows above do not add up to that")
        .fix("to leave it out: " + Option.SKIP_FOOTER.setFor(opening.file(), "1"));
  }

  static Diagnostic mostlyValues(String column, String spoiler) {
    return Diagnostic.oddFile("`" + column + "` is read as text, and sorts as text")
        .because(spoiler + " is unlike the values before or after it")
        .fix("correct it, or declare the column's type in schema.sql");
  }

  static Diagnostic shortYear(String column, String example) {
    return Diagnostic.oddFile("the dates of `" + column + "` have years of two digits")
        .because(
            "in `" + example + "`, the year is taken to come last and to lie between 1970 and 2069")
        .fix("write the years in full, or declare the column as text in schema.sql");
  }

  private static String place(Opening opening, Row row) {
    return opening.file().name() + ":" + row.line();
  }

  private static String quote(Opening opening, Row row) {
    return row.quote(opening.dialect().delimiter());
  }
}
