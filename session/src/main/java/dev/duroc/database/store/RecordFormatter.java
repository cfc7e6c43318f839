package dev.duroc.database.store;

import dev.duroc.sqllexer.Quoting;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Formats rows as CSV. NULL is an empty field, and a string is quoted if it is empty or if a reader
 * could misinterpret it.
 *
 * @param mayQuote false to reject a string that needs quotes
 * @param rejectsBlankRows whether the table's reader skips a line that has only delimiters
 */
public record RecordFormatter(char delimiter, boolean mayQuote, boolean rejectsBlankRows)
    implements Serializable {
  /** The format of a managed table. */
  public static RecordFormatter of(char delimiter) {
    return new RecordFormatter(delimiter, /* mayQuote= */ true, /* rejectsBlankRows= */ false);
  }

  /** Formats a row, with its line break. */
  public String record(@Nullable String[] row) {
    return line(row) + "\n";
  }

  /** Formats a row, without its line break. */
  public String line(@Nullable String[] row) {
    if (rejectsBlankRows && Arrays.stream(row).allMatch(StringUtils::isBlank)) {
      throw WriteErrors.blankRow();
    }
    StringBuilder line = new StringBuilder();
    for (String field : row) {
      if (field != null) {
        line.append(needsQuotes(field) ? Quoting.csvField(field) : field);
      }
      line.append(delimiter);
    }
    return line.substring(0, line.length() - 1);
  }

  private boolean needsQuotes(String field) {
    boolean special = field.isEmpty();
    for (int i = 0; i < field.length() && !special; i++) {
      char next = field.charAt(i);
      special =
          next == delimiter
              || next == '\n'
              || next == '\r'
              || (mayQuote && (next == '"' || next == '\uFEFF'));
    }
    if (special && !mayQuote) {
      throw WriteErrors.needsQuotes(field);
    }
    return special || (mayQuote && (field.isBlank() || field.equals("\\N")));
  }
}
