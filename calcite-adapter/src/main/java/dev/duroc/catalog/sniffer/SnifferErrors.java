package dev.duroc.catalog.sniffer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.records.RecordPredicates;
import dev.duroc.sqltype.LocalizedValue;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.type.SqlTypeName;

/** The errors and warnings that sniffing a file can produce. */
public final class SnifferErrors {
  private SnifferErrors() {}

  public static DurocException unreadable(String file, IOException cause) {
    return Diagnostic.error(ErrorCode.IO, "cannot read `" + file + "`")
        .because(Objects.toString(cause.getMessage(), "it ends too early"))
        .toException();
  }

  public static DurocException tooWide(String file) {
    return Diagnostic.error(
            ErrorCode.LIMIT_EXCEEDED,
            "`" + file + "` has over " + SnifferState.MAX_COLUMNS + " columns")
        .fix("read it with Pig Latin's LOAD, which needs no schema")
        .toException();
  }

  public static DurocException ragged(CsvLayout layout) {
    CsvSample sample = layout.sample();
    SampledRow first = layout.first();
    SampledRow other =
        sample.rows().stream()
            .skip(layout.tableStart())
            .filter(row -> row.size() == layout.width())
            .findFirst()
            .orElseThrow();
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "the rows of `" + sample.file().name() + "` have different numbers of fields")
        .because(
            "line %d has %d, but line %d has %d: %s"
                .formatted(
                    first.line(), first.size(), other.line(), other.size(), quote(sample, other)))
        .fix(
            "put quotes around a field that holds a delimiter, or skip a title with "
                + ReadOption.SKIP_HEADER.setFor(sample.file(), String.valueOf(other.line() - 1))
                + (layout.header()
                    ? ""
                    : "\nto read the fields that a row lacks as NULL: "
                        + ReadOption.NULL_PADDING.setFor(sample.file(), "true")))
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
        .fix(
            "save it as CSV, or name its encoding: " + ReadOption.ENCODING.setFor(file, "UTF-16LE"))
        .toException();
  }

  static Diagnostic guessedEncoding(TextFile file) {
    return Diagnostic.fileWarning(
            "`" + file.name() + "` is not UTF-8, so it is read as Windows-1252")
        .fix(
            "to confirm that, or with another name to change it: "
                + ReadOption.ENCODING.setFor(file, "windows-1252"));
  }

  static Diagnostic skippedTitle(CsvLayout layout) {
    CsvSample sample = layout.sample();
    SampledRow first = sample.rows().get(0);
    String what = first.isComment() ? "a comment" : "a title";
    return skipped(sample, first, what, sample.rows().subList(1, layout.tableStart()))
        .fix("if it is data, say so with " + ReadOption.SKIP_HEADER.setFor(sample.file(), "0"));
  }

  static Diagnostic skippedUnits(CsvSample sample, SampledRow row) {
    return skipped(sample, row, "a second line of the header", List.of())
        .fix("if it is data, say so with " + ReadOption.HEADER_ROWS.setFor(sample.file(), "1"));
  }

  static Diagnostic skippedFooter(
      CsvSample sample, SampledRow row, String what, Collection<SampledRow> below) {
    return skipped(sample, row, what, below)
        .fix("if it is data, say so with " + ReadOption.SKIP_FOOTER.setFor(sample.file(), "0"));
  }

  static Diagnostic mayBeHeader(CsvLayout layout) {
    TextFile file = layout.sample().file();
    return ambiguousRow(layout.sample(), layout.first(), "a row", "the header")
        .fix(either("the header", ReadOption.HEADER, file, "true", "false"));
  }

  static Diagnostic mayBeData(CsvLayout layout) {
    TextFile file = layout.sample().file();
    return ambiguousRow(layout.sample(), layout.first(), "the header", "a row")
        .fix(either("a row", ReadOption.HEADER, file, "false", "true"));
  }

  static Diagnostic mayBeTitle(CsvLayout layout, SampledRow header) {
    CsvSample sample = layout.sample();
    if (layout.first().cell(0).startsWith("#")) {
      return ambiguousRow(sample, layout.first(), "the header", "a comment")
          .fix(
              "if it is a comment: %s\nif not: %s"
                  .formatted(
                      ReadOption.COMMENT.setFor(sample.file(), "#"),
                      ReadOption.HEADER.setFor(sample.file(), "true")));
    }
    String skipped = String.valueOf(header.line() - 1);
    String kept = String.valueOf(layout.first().line() - 1);
    return ambiguousRow(sample, layout.first(), "the header", "a title")
        .fix(either("a title", ReadOption.SKIP_HEADER, sample.file(), skipped, kept));
  }

  static Diagnostic mayContinueHeader(CsvSample sample, SampledRow row) {
    return ambiguousRow(sample, row, "a row", "a second line of the header")
        .fix(either("part of the header", ReadOption.HEADER_ROWS, sample.file(), "2", "1"));
  }

  /** The option applies to every file of a table, so it is not suggested if there are several. */
  static Diagnostic mayBeTotal(
      CsvSample sample, SampledRow row, long linesToEnd, boolean onlyFile) {
    return onlyFile
        ? ambiguousRow(sample, row, "a row", "a total")
            .fix(
                either(
                    "a total",
                    ReadOption.SKIP_FOOTER,
                    sample.file(),
                    String.valueOf(linesToEnd),
                    "0"))
        : mayBeSubtotal(sample, row);
  }

  static Diagnostic mayBeSubtotal(CsvSample sample, SampledRow row) {
    return ambiguousRow(sample, row, "a row", "a total of other rows")
        .fix(
            "if it is, leave it out with WHERE\nto read every row without this warning: "
                + ReadOption.SKIP_FOOTER.setFor(sample.file(), "0"));
  }

  static Diagnostic mayBeComment(CsvSample sample, SampledRow row) {
    return ambiguousRow(sample, row, "a row", "a comment")
        .fix(
            either(
                "a comment",
                ReadOption.COMMENT,
                sample.file(),
                RecordPredicates.commentPrefix(row.fields()),
                ""));
  }

  public static Diagnostic mayBeSpaceSeparated(TextFile file, char delimiter) {
    return Diagnostic.fileWarning(
            "`" + file.name() + "` is read as one column, though spaces may separate its fields")
        .fix(
            "if they do: %s\nif not: %s"
                .formatted(
                    ReadOption.DELIMITER.setFor(file, ReadOption.SPACES),
                    ReadOption.DELIMITER.setFor(file, delimiter == '\t' ? "\\t" : "" + delimiter)));
  }

  public static Diagnostic quotesReadAsText(TextFile file) {
    return Diagnostic.fileWarning("the quotes in `" + file.name() + "` are read as text")
        .because("two of them would join lines that are each a whole row")
        .fix("if they do enclose a field, say so with " + ReadOption.QUOTE.setFor(file, "\""));
  }

  static Diagnostic mostlyValues(String column, String firstMismatch) {
    return Diagnostic.fileWarning("`" + column + "` is read as text, and sorts as text")
        .because(firstMismatch + " is unlike the values before or after it")
        .fix("correct it, or declare the column's type in schema.sql");
  }

  static Diagnostic identifiersOrValues(String column, String example, SqlTypeName type) {
    return Diagnostic.fileWarning("`" + column + "` is read as text, and sorts as text")
        .because(example + " could be a code as well as a " + type)
        .fix("declare the column as " + type + " or as VARCHAR in schema.sql");
  }

  static Diagnostic shortYear(String column, String example, OptionSyntax table) {
    int start = LocalizedValue.CENTURY_START;
    return Diagnostic.fileWarning("the dates of `" + column + "` have years of two digits")
        .because(
            "in `%s`, the year is taken to come last and to lie between %d and %d"
                .formatted(example, start, start + 99))
        .fix(
            "to confirm that, or with another year to change it: "
                + ReadOption.CENTURY_START.setFor(table, String.valueOf(start)));
  }

  private static Diagnostic skipped(
      CsvSample sample, SampledRow row, String what, Collection<SampledRow> others) {
    String more =
        others.isEmpty()
            ? ""
            : ", with the lines down to " + requireNonNull(Iterables.getLast(others)).line();
    return Diagnostic.fileWarning(location(sample, row) + " is skipped as " + what + more)
        .because("it is " + quote(sample, row));
  }

  private static Diagnostic ambiguousRow(
      CsvSample sample, SampledRow row, String readAs, String mayBe) {
    return Diagnostic.fileWarning(
            "%s is read as %s, though it may be %s".formatted(location(sample, row), readAs, mayBe))
        .because("it is " + quote(sample, row));
  }

  private static String either(
      String what, ReadOption option, TextFile file, String yes, String no) {
    return "if it is %s: %s\nif not: %s"
        .formatted(what, option.setFor(file, yes), option.setFor(file, no));
  }

  private static String location(CsvSample sample, SampledRow row) {
    return sample.file().name() + ":" + row.line();
  }

  private static String quote(CsvSample sample, SampledRow row) {
    return row.quote(sample.dialect().delimiter());
  }
}
