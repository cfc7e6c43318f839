package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.algebra.SniffResult;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.records.RecordPredicates;
import dev.duroc.records.TextDecoder;
import dev.duroc.row.Slice;
import dev.duroc.storage.fs.InputFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The errors and warnings for a SQL table's file that does not match its columns or cannot be read.
 */
final class ScanErrors {
  private static final String OTHER_ENCODING = "windows-1250";

  private ScanErrors() {}

  static DurocException wrongWidth(RecordSource record, FileFormat.Table table) {
    int found = record.fields().count;
    Diagnostic error =
        Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "%s has %s where %d are expected"
                .formatted(
                    record.where(), found == 1 ? "1 field" : found + " fields", table.width()));
    OptionSyntax options = table.sniffResult().options();
    List<@Nullable String> row = record.fields().toList();
    if (found < table.width() && record.bordersLoneCarriageReturn()) {
      return error
          .because("a carriage return (CR) with no line feed after it breaks the row")
          .fix("remove it, or put double quotes around the field that contains it")
          .toException();
    }
    error =
        error.fix(
            found > table.width() && table.dialect().quoted()
                ? "put double quotes around any value that contains the delimiter"
                : "give every row one field for each column, even if it is empty");
    if (!options.takesOptions()) {
      return error.toException();
    } else if (RecordPredicates.cell(row, 0).startsWith("#")
        && table.dialect().commentPrefix().isEmpty()) {
      error =
          error.note(
              "if it is a comment: "
                  + ReadOption.COMMENT.setFor(options, RecordPredicates.commentPrefix(row)));
    } else if (row.stream().anyMatch(field -> field != null && field.endsWith("\\"))) {
      error = error.note(escapeAdvice(options));
    } else if (found < table.width()) {
      error =
          error.note(
              "to read the fields that a row lacks as NULL: "
                  + ReadOption.NULL_PADDING.setFor(options, "true"));
    }
    return error.toException();
  }

  static DurocException badQuotes(String where, OptionSyntax options) {
    String fix = "close the field, and write each `\"` inside it as `\"\"`";
    if (options.takesOptions()) {
      fix +=
          "\n"
              + escapeAdvice(options)
              + "\nif quotes are plain text: "
              + ReadOption.QUOTE.setFor(options, "");
    }
    return Diagnostic.error(ErrorCode.MALFORMED_FILE, "the quotes at " + where + " do not pair up")
        .because("a field that starts with `\"` must end with one")
        .fix(fix)
        .toException();
  }

  static Diagnostic joinedRows(ErrorCode code, FileRange range, OptionSyntax options) {
    return Diagnostic.error(
            code, "quotes in `" + range.file().name() + "` join lines that could each be a row")
        .at(range.file().span())
        .fix(
            "if quotes are plain text: %s\nif they do enclose a field: %s"
                .formatted(
                    ReadOption.QUOTE.setFor(options, ""), ReadOption.QUOTE.setFor(options, "\"")));
  }

  static Diagnostic skippedComments(FileRange range, String prefix, OptionSyntax options) {
    return Diagnostic.fileWarning(
            "the lines of `"
                + range.file().name()
                + "` that start with `"
                + prefix
                + "` are skipped as comments")
        .because("they have another number of fields than a row")
        .at(range.file().span())
        .fix("to confirm that: " + ReadOption.COMMENT.setFor(options, prefix));
  }

  static Diagnostic mayHoldComments(FileRange range, String prefix, OptionSyntax options) {
    return Diagnostic.fileWarning(
            "the lines of `%s` that start with `%s` are read as rows, though they may be comments"
                .formatted(range.file().name(), prefix))
        .at(range.file().span())
        .fix(
            "if they are: %s\nif not: %s"
                .formatted(
                    ReadOption.COMMENT.setFor(options, prefix),
                    ReadOption.COMMENT.setFor(options, "")));
  }

  static Diagnostic mayHoldSubtotals(FileRange range, OptionSyntax options) {
    return Diagnostic.fileWarning(
            "`"
                + range.file().name()
                + "` has rows with a label such as `Subtotal`, which are read as data")
        .at(range.file().span())
        .fix(
            "if they are totals of other rows, leave them out with WHERE\nto read every row without this warning: "
                + ReadOption.SKIP_FOOTER.setFor(options, "0"));
  }

  static DurocException stringAmongValues(String where, String key) {
    return Diagnostic.error(
            ErrorCode.BAD_VALUE,
            "`" + key + "` is a string at " + where + ", and not in earlier objects")
        .fix("declare the table's columns in `schema.sql`")
        .toException();
  }

  static DurocException badValue(String where, ScanSpec.Column column, Slice value) {
    String type = column.source().parser().typeName();
    String subject = BadValueCollector.quote(value) + " at " + where;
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

  static DurocException notUtf8(String where, ScanSpec.Column column, OptionSyntax options) {
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "column `%s` at %s is not UTF-8".formatted(column.name(), where))
        .because("the file, or a part of it, was saved in another encoding")
        .fix(encodingAdvice(options, "windows-1252"))
        .toException();
  }

  static DurocException newKey(String where, String key) {
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE, where + " has the key `" + key + "`, which is not a column")
        .fix("declare the table's columns in `schema.sql`")
        .toException();
  }

  static DurocException footerLike(FileRange range, OptionSyntax options) {
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "the last row of `" + range.file().name() + "` may be a total or a remark")
        .fix("if it is data, say so with " + ReadOption.SKIP_FOOTER.setFor(options, "0"))
        .toException();
  }

  /**
   * Adds to an error the sniffer's warning about the same line, if there is one, since a failed
   * query reports no warnings.
   */
  static DurocException withSnifferWarning(
      DurocException error, String where, FileFormat.TableFormat table) {
    return table.sniffResult().notes().stream()
        .map(SniffResult.Note::warning)
        .filter(warning -> warning.summary().startsWith(where + " "))
        .findFirst()
        .map(
            warning ->
                error.diagnostic().fix(warning.summary() + "\n" + warning.fix()).toException())
        .orElse(error);
  }

  /**
   * Marks an error as possibly caused only by sniffing the table from an unrepresentative sample of
   * its first rows.
   */
  static DurocException wrongGuess(DurocException error) {
    Diagnostic found = error.diagnostic();
    if (found.code() != ErrorCode.BAD_VALUE && found.code() != ErrorCode.MALFORMED_FILE) {
      return error;
    }
    return new Diagnostic(
            ErrorCode.INFERENCE_MISMATCH, found.summary(), found.span(), found.cause(), found.fix())
        .note(
            "the table was inferred from its first rows; to use all rows, first run `SET tables.sample 'all';`")
        .toException();
  }

  static Diagnostic blankRows(FileRange range) {
    return Diagnostic.fileWarning(
            "the rows of `" + range.file().name() + "` that hold only delimiters are skipped")
        .at(range.file().span())
        .fix("to read each as a row of NULLs: `SET tables.blank.rows 'keep';`");
  }

  static Diagnostic failedFormula(FileRange range, ScanSpec.Column column, String text) {
    return Diagnostic.fileWarning(
            "`%s` in column `%s` of `%s` is read as NULL"
                .formatted(text, column.name(), range.file().name()))
        .at(range.file().span())
        .because("a spreadsheet writes it for a formula that failed");
  }

  static DurocException unreadable(
      FileRange range, IOException cause, OptionSyntax options, ScanContext context) {
    if (!(cause instanceof CharacterCodingException)) {
      return unreadable(range.file(), cause);
    }
    Charset charset = Charset.forName(range.rowRange().encoding());
    long line;
    try (BufferedReader text =
        new BufferedReader(
            new InputStreamReader(context.inputs().open(range.file(), 0), charset))) {
      line = text.lines().takeWhile(each -> each.indexOf('\uFFFD') < 0).count() + 1;
    } catch (IOException e) {
      return unreadable(range.file(), e);
    } catch (UncheckedIOException e) {
      return unreadable(range.file(), new IOException(e.getMessage(), e));
    }
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE,
            "%s:%d is not %s text".formatted(range.file().name(), line, charset.name()))
        .fix(
            encodingAdvice(
                options,
                charset.equals(TextDecoder.WINDOWS_1252) ? OTHER_ENCODING : "windows-1252"))
        .toException();
  }

  private static String encodingAdvice(OptionSyntax options, String example) {
    return options.takesOptions()
        ? "save it as UTF-8, or name its encoding, as in "
            + ReadOption.ENCODING.setFor(options, example)
        : "save it as UTF-8";
  }

  private static String escapeAdvice(OptionSyntax options) {
    return "if a backslash escapes quotes: " + ReadOption.ESCAPE.setFor(options, "\\");
  }

  static DurocException unreadable(InputFile file, IOException cause) {
    return Diagnostic.error(ErrorCode.IO, "cannot read `" + file.name() + "`")
        .at(file.span())
        .because(
            Objects.toString(cause.getMessage(), "").lines().findFirst().orElse("it ends too soon"))
        .fix("check that the file is complete and that you may read it")
        .toException();
  }
}
