package dev.duroc.catalog.survey;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.records.Rows;
import dev.duroc.sqltext.Readings;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.type.SqlTypeName;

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
            .skip(layout.top())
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
            "put quotes round a field that holds a delimiter, or skip a title with "
                + Option.SKIP_HEADER.setFor(opening.file(), String.valueOf(other.line() - 1))
                + (layout.header()
                    ? ""
                    : "\nto read the fields that a row lacks as NULL: "
                        + Option.NULL_PADDING.setFor(opening.file(), "true")))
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

  static Diagnostic skippedTitle(Layout layout) {
    Opening opening = layout.opening();
    Row first = opening.rows().get(0);
    String what = first.isComment() ? "a comment" : "a title";
    return skipped(opening, first, what, opening.rows().subList(1, layout.top()))
        .fix("if it is data, say so with " + Option.SKIP_HEADER.setFor(opening.file(), "0"));
  }

  static Diagnostic skippedUnits(Opening opening, Row row) {
    return skipped(opening, row, "a second line of the header", List.of())
        .fix("if it is data, say so with " + Option.HEADER_ROWS.setFor(opening.file(), "1"));
  }

  static Diagnostic skippedFooter(Opening opening, Row row, String what, Collection<Row> below) {
    return skipped(opening, row, what, below)
        .fix("if it is data, say so with " + Option.SKIP_FOOTER.setFor(opening.file(), "0"));
  }

  static Diagnostic mayBeHeader(Layout layout) {
    TextFile file = layout.opening().file();
    return doubt(layout.opening(), layout.first(), "a row", "the header")
        .fix(either("the header", Option.HEADER, file, "true", "false"));
  }

  static Diagnostic mayBeData(Layout layout) {
    TextFile file = layout.opening().file();
    return doubt(layout.opening(), layout.first(), "the header", "a row")
        .fix(either("a row", Option.HEADER, file, "false", "true"));
  }

  static Diagnostic mayBeTitle(Layout layout, Row header) {
    Opening opening = layout.opening();
    String skipped = String.valueOf(header.line() - 1);
    String kept = String.valueOf(layout.first().line() - 1);
    return doubt(opening, layout.first(), "the header", "a title")
        .fix(either("a title", Option.SKIP_HEADER, opening.file(), skipped, kept));
  }

  static Diagnostic mayContinueHeader(Opening opening, Row row) {
    return doubt(opening, row, "a row", "a second line of the header")
        .fix(either("part of the header", Option.HEADER_ROWS, opening.file(), "2", "1"));
  }

  static Diagnostic mayBeTotal(Opening opening, Row row, long linesToEnd) {
    return doubt(opening, row, "a row", "a total")
        .fix(
            either("a total", Option.SKIP_FOOTER, opening.file(), String.valueOf(linesToEnd), "0"));
  }

  static Diagnostic mayBeSubtotal(Opening opening, Row row) {
    return doubt(opening, row, "a row", "a total of other rows")
        .fix(
            "if it is, leave it out with WHERE\nto read every row without this warning: "
                + Option.SKIP_FOOTER.setFor(opening.file(), "0"));
  }

  static Diagnostic mayBeComment(Opening opening, Row row) {
    return doubt(opening, row, "a row", "a comment")
        .fix(
            either(
                "a comment", Option.COMMENT, opening.file(), Rows.commentPrefix(row.fields()), ""));
  }

  public static Diagnostic mayBeSpaceSeparated(TextFile file, char delimiter) {
    return Diagnostic.oddFile(
            "`" + file.name() + "` is read as one column, though spaces may separate its fields")
        .fix(
            "if they do: %s\nif not: %s"
                .formatted(
                    Option.DELIMITER.setFor(file, Option.SPACES),
                    Option.DELIMITER.setFor(file, delimiter == '\t' ? "\\t" : "" + delimiter)));
  }

  public static Diagnostic quotesReadAsText(TextFile file) {
    return Diagnostic.oddFile("the quotes in `" + file.name() + "` are read as text")
        .because("two of them would join lines that are each a whole row")
        .fix("if they do enclose a field, say so with " + Option.QUOTE.setFor(file, "\""));
  }

  static Diagnostic mostlyValues(String column, String spoiler) {
    return Diagnostic.oddFile("`" + column + "` is read as text, and sorts as text")
        .because(spoiler + " is unlike the values before or after it")
        .fix("correct it, or declare the column's type in schema.sql");
  }

  static Diagnostic codesOrValues(String column, String example, SqlTypeName type) {
    return Diagnostic.oddFile("`" + column + "` is read as text, and sorts as text")
        .because(example + " could be a code as well as a " + type)
        .fix("declare the column as " + type + " or as VARCHAR in schema.sql");
  }

  static Diagnostic shortYear(String column, String example, OptionSyntax table) {
    int start = Readings.CENTURY_START;
    return Diagnostic.oddFile("the dates of `" + column + "` have years of two digits")
        .because(
            "in `%s`, the year is taken to come last and to lie between %d and %d"
                .formatted(example, start, start + 99))
        .fix(
            "to confirm that, or with another year to change it: "
                + Option.CENTURY_START.setFor(table, String.valueOf(start)));
  }

  private static Diagnostic skipped(Opening opening, Row row, String what, Collection<Row> others) {
    String more =
        others.isEmpty()
            ? ""
            : ", with the lines down to " + requireNonNull(Iterables.getLast(others)).line();
    return Diagnostic.oddFile(place(opening, row) + " is skipped as " + what + more)
        .because("it is " + quote(opening, row));
  }

  private static Diagnostic doubt(Opening opening, Row row, String readAs, String mayBe) {
    return Diagnostic.oddFile(
            "%s is read as %s, though it may be %s".formatted(place(opening, row), readAs, mayBe))
        .because("it is " + quote(opening, row));
  }

  private static String either(String what, Option option, TextFile file, String yes, String no) {
    return "if it is %s: %s\nif not: %s"
        .formatted(what, option.setFor(file, yes), option.setFor(file, no));
  }

  private static String place(Opening opening, Row row) {
    return opening.file().name() + ":" + row.line();
  }

  private static String quote(Opening opening, Row row) {
    return row.quote(opening.dialect().delimiter());
  }
}
