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
 * Writes rows to a draft as CSV in UTF-8. NULL is an empty field, and a text stands in quotes if it
 * is empty or if a reader could mistake any of it.
 */
final class CsvRowWriter implements AutoCloseable {
  private final StagedFile file;
  private final Writer out;
  private final char delimiter;
  private final boolean mayQuote;
  private final CharMatcher special;
  private boolean refusesBlankRows;
  private boolean broken;

  /** Takes over the draft. Unless {@code mayQuote}, a text that needs quotes is refused. */
  CsvRowWriter(StagedFile file, char delimiter, boolean mayQuote) {
    this.file = file;
    this.out = new BufferedWriter(new OutputStreamWriter(file.content(), UTF_8));
    this.delimiter = delimiter;
    this.mayQuote = mayQuote;
    this.special = CharMatcher.anyOf(delimiter + (mayQuote ? "\r\n\"\uFEFF" : "\r\n"));
  }

  /** For a table that skips lines of only delimiters. */
  void refuseBlankRows() {
    refusesBlankRows = true;
  }

  /** The line for a row, without its line break. */
  String format(@Nullable String[] row) {
    if (refusesBlankRows && Arrays.stream(row).allMatch(StringUtils::isBlank)) {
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
