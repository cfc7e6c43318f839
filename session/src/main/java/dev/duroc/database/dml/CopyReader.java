package dev.duroc.database.dml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.records.CsvRecordReader;
import dev.duroc.sqllexer.CopyData;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows as PostgreSQL's COPY FROM does, as text or as CSV. In its CSV a quote may start
 * anywhere in a field, which the readers of tables do not allow.
 */
final class CopyReader implements Closeable {
  private static final String END_OF_DATA = "\\.";

  /** The options of COPY that decide how a file is read. */
  record Layout(
      boolean csv, boolean hasHeader, char delimiter, String nullText, char quote, char escape) {}

  private final Layout layout;
  private final BufferedReader text;
  private final String name;
  private final List<@Nullable String> fields = new ArrayList<>();

  /** The field as it is written, and as it is without its quotes. */
  private final StringBuilder written = new StringBuilder();

  private final StringBuilder unquoted = new StringBuilder();
  private int next;
  private long line = 1;
  private long recordLine = 1;

  /** Creates a reader that takes ownership of the content of the file with some name. */
  CopyReader(InputStream content, String name, Layout layout) {
    this.layout = layout;
    this.name = name;
    this.text = new BufferedReader(new InputStreamReader(content, UTF_8.newDecoder()));
  }

  /** Passes the fields of each row to an action, whose errors are given the row's line. */
  void forEachRow(Consumer<List<@Nullable String>> action) throws IOException {
    try {
      advance();
      if (next == '\uFEFF') {
        advance();
      }
      for (boolean isHeader = layout.hasHeader(); next >= 0; isHeader = false) {
        Cancellation.check();
        if (readRecord() && !isHeader) {
          action.accept(fields);
        }
      }
    } catch (CharacterCodingException e) {
      throw Diagnostic.error(ErrorCode.MALFORMED_FILE, "`" + name + "` is not UTF-8 text")
          .fix("save it as UTF-8")
          .toException();
    } catch (DurocException e) {
      throw e.withNote("the row starts on line " + recordLine + " of `" + name + "`");
    }
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  /** Reads one record, and returns whether it is a row. */
  private boolean readRecord() throws IOException {
    recordLine = line;
    fields.clear();
    for (readField(); next == layout.delimiter(); readField()) {
      fields.add(value());
      advance();
    }
    if (advance() == '\r' && next == '\n') {
      advance();
    }
    if (!fields.isEmpty() || !END_OF_DATA.contentEquals(written)) {
      fields.add(value());
      return true;
    } else if (next >= 0) {
      throw malformed("there is more after `\\.`, which ends the rows", "remove that line");
    }
    return false;
  }

  private void readField() throws IOException {
    written.setLength(0);
    unquoted.setLength(0);
    boolean inQuotes = false;
    while (next >= 0
        && (inQuotes || (next != layout.delimiter() && next != '\n' && next != '\r'))) {
      char taken = take();
      if (!layout.csv()) {
        if (taken == '\\' && next >= 0) {
          take();
        }
      } else if (inQuotes
          && taken == layout.escape()
          && (next == layout.quote() || next == layout.escape())) {
        unquoted.append(take());
      } else if (taken == layout.quote()) {
        inQuotes = !inQuotes;
      } else {
        unquoted.append(taken);
      }
    }
    if (inQuotes) {
      throw malformed(
          "a quote is never closed", "close it, or name the file's own with the option QUOTE");
    }
  }

  private @Nullable String value() {
    return layout.nullText().contentEquals(written)
        ? null
        : layout.csv() ? unquoted.toString() : CopyData.unescape(written.toString());
  }

  @CanIgnoreReturnValue
  private char take() throws IOException {
    if (written.length() == CsvRecordReader.MAX_RECORD_LENGTH) {
      throw malformed("a field is longer than 64 MB", "check that its quotes pair up");
    }
    char taken = (char) advance();
    written.append(taken);
    return taken;
  }

  @CanIgnoreReturnValue
  private int advance() throws IOException {
    int current = next;
    next = text.read();
    line += current == '\n' || (current == '\r' && next != '\n') ? 1 : 0;
    return current;
  }

  private static DurocException malformed(String problem, String fix) {
    return Diagnostic.error(ErrorCode.MALFORMED_FILE, problem).fix(fix).toException();
  }
}
