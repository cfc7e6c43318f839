package dev.duroc.catalog;

import static java.util.stream.Collectors.joining;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Spelling;
import dev.duroc.sqltext.Token;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** What can be wrong with {@code schema.sql} or with the files of a table. */
final class TableErrors {
  private static final int LONGEST_QUOTE = 100;

  private TableErrors() {}

  static DurocException unreadable(String file, IOException cause) {
    if (cause instanceof CharacterCodingException) {
      return notUtf8(file);
    }
    return Diagnostic.error(ErrorCode.IO, "cannot read `" + file + "`")
        .because(Objects.toString(cause.getMessage(), "it ends too early"))
        .toException();
  }

  static DurocException notUtf8(String file) {
    return malformed("`" + file + "` is not UTF-8 text")
        .because("its encoding may be UTF-16 or Windows-1252, which are not yet supported")
        .fix("save it as UTF-8; in Excel, choose `CSV UTF-8`")
        .toException();
  }

  static DurocException carriageReturns(String file) {
    return malformed("the lines of `" + file + "` end in a bare carriage return")
        .fix("save it with Unix or Windows line endings")
        .toException();
  }

  static DurocException empty(TableFiles files) {
    return malformed("`" + files.path() + "` is empty, so its columns are not known")
        .fix("add a header, or declare `" + files.name() + "` in schema.sql")
        .toException();
  }

  static DurocException ragged(Sample sample, int row) {
    if (sample.width() == 1) {
      return title(sample);
    }
    return malformed("the rows of `" + sample.file() + "` have different numbers of fields")
        .because(
            "the first has %d, but row %d has %d: %s"
                .formatted(
                    sample.width(), row + 1, sample.rows().get(row).size(), quote(sample, row)))
        .fix("remove any title, note or total, and put quotes round a field that holds a delimiter")
        .toException();
  }

  static DurocException title(Sample sample) {
    return malformed("`" + sample.file() + "` seems to have a title above its header")
        .because("its first line is " + quote(sample, 0) + ", and later ones have more fields")
        .fix(
            "remove the lines above the header, or put quotes round a field that holds a delimiter")
        .toException();
  }

  static DurocException notData(Sample sample, int row, String what) {
    return malformed("row " + (row + 1) + " of `" + sample.file() + "` seems to be " + what)
        .because("it is " + quote(sample, row) + ", with text where the other rows have values")
        .fix("remove it; or, if it is data, declare the table in schema.sql")
        .toException();
  }

  static DurocException headerMismatch(Sample sample, Table.Column missing) {
    return malformed("the header of `" + sample.file() + "` has no column `" + missing.name() + "`")
        .at(missing.span())
        .because("its first row is " + quote(sample, 0))
        .fix(
            Spelling.suggest(
                missing.name(),
                sample.firstRow(),
                "use the same names in both places, and remove any title above the header"))
        .toException();
  }

  static DurocException repeatedInHeader(Sample sample, Table.Column column) {
    return malformed("the header of `" + sample.file() + "` has `" + column.name() + "` twice")
        .at(column.span())
        .fix("rename one of them")
        .toException();
  }

  static DurocException differentHeaders(Sample first, Sample other) {
    return malformed("`" + other.file() + "` and `" + first.file() + "` have different headers")
        .because("they start with " + quote(other, 0) + " and " + quote(first, 0))
        .fix("the files of one table need the same columns in the same order")
        .toException();
  }

  static DurocException severalFiles(String table, List<String> files) {
    return Diagnostic.error(ErrorCode.DUPLICATE_NAME, "`" + table + "` could be several files")
        .because("the data directory holds " + String.join(" and ", files))
        .fix("rename or move all but one")
        .toException();
  }

  static DurocException noFile(Declaration table, List<String> files) {
    String expected = Objects.requireNonNullElse(table.location(), table.name() + ".csv");
    return Diagnostic.error(
            ErrorCode.MISSING_FILE, "no file holds the table `" + table.name() + "`")
        .at(table.span())
        .because("it is declared here")
        .fix(Spelling.suggest(expected, files, "put `" + expected + "` in the data directory"))
        .toException();
  }

  static DurocException declaredTwice(String what, Token name) {
    return Diagnostic.error(
            ErrorCode.DUPLICATE_NAME,
            "the " + what + " `" + name.unquoted() + "` is declared twice")
        .at(name.span())
        .fix("remove or rename one of them")
        .toException();
  }

  static DurocException alteredBeforeDeclared(Token name) {
    return Diagnostic.error(ErrorCode.UNKNOWN_RELATION, "no table named `" + name.unquoted() + "`")
        .at(name.span())
        .because("no CREATE TABLE before this line declares it")
        .toException();
  }

  static DurocException notADeclaration(Token first) {
    return Diagnostic.unsupported("`" + first.text() + "` in schema.sql")
        .at(first.span())
        .because("schema.sql declares tables, and their rows come from files")
        .fix("keep the CREATE TABLE statements, and put each table's rows in NAME.csv")
        .toException();
  }

  static DurocException badDelimiter(Token literal) {
    return Diagnostic.error(ErrorCode.SYNTAX, "a delimiter is one ASCII character")
        .at(literal.span())
        .fix("write one such as `','`, `'\\t'` or `'\\001'`")
        .toException();
  }

  private static Diagnostic malformed(String summary) {
    return Diagnostic.error(ErrorCode.MALFORMED_FILE, summary);
  }

  private static String quote(Sample sample, int row) {
    String line =
        sample.rows().get(row).stream()
            .map(field -> Objects.toString(field, ""))
            .collect(joining(String.valueOf(sample.delimiter())));
    return "`" + StringUtils.abbreviate(line, LONGEST_QUOTE) + "`";
  }
}
