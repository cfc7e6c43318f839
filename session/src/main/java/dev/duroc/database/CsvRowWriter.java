package dev.duroc.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.storage.StagedFile;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to a staged file as UTF-8 CSV. NULL is an empty field, and a string is quoted if it
 * is empty or if a reader could misinterpret it.
 */
final class CsvRowWriter implements AutoCloseable {
  private final StagedFile file;
  private final Writer out;
  private final char delimiter;
  private final boolean mayQuote;
  private final CharMatcher special;
  private boolean rejectsBlankRows;
  private boolean broken;

  /**
   * Takes ownership of the staged file. Unless {@code mayQuote}, a string that needs quotes is
   * rejected.
   */
  CsvRowWriter(StagedFile file, char delimiter, boolean mayQuote) {
    this.file = file;
    this.out = new BufferedWriter(new OutputStreamWriter(file.content(), UTF_8));
    this.delimiter = delimiter;
    this.mayQuote = mayQuote;
    this.special = CharMatcher.anyOf(delimiter + (mayQuote ? "\r\n\"\uFEFF" : "\r\n"));
  }

  /**
   * Makes the writer reject blank rows, for a table that skips lines containing only delimiters.
   */
  void rejectBlankRows() {
    rejectsBlankRows = true;
  }

  /** Formats a row as a line, without its line break. */
  String format(@Nullable String[] row) {
    if (rejectsBlankRows && Arrays.stream(row).allMatch(StringUtils::isBlank)) {
      throw WriteErrors.blankRow();
    }
    StringBuilder line = new StringBuilder();
    for (String field : row) {
      if (field != null && (field.isEmpty() || special.matchesAnyOf(field))) {
        if (!mayQuote) {
          throw WriteErrors.needsQuotes(field);
        }
        line.append(Quoting.csvField(field));
      } else if (field != null) {
        boolean misleading = mayQuote && (field.isBlank() || field.equals("\\N"));
        line.append(misleading ? Quoting.csvField(field) : field);
      }
      line.append(delimiter);
    }
    return line.substring(0, line.length() - 1);
  }

  void write(String line) {
    try {
      out.write(line);
      out.write('\n');
    } catch (IOException e) {
      broken = true;
      throw file.failure(e);
    }
  }

  void publish(boolean durably) {
    try {
      if (broken) {
        throw new IOException("an earlier row could not be written");
      }
      out.flush();
    } catch (IOException e) {
      throw file.failure(e);
    }
    file.publish(durably);
  }

  @Override
  public void close() {
    file.close();
  }
}
