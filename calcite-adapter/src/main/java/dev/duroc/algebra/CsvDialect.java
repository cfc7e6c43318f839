package dev.duroc.algebra;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The CSV dialect of a table: how fields are separated, quoted and omitted.
 *
 * @param quote the quote character, if any
 * @param escape the character that makes the next one literal, if any
 * @param padded whether spaces around an unquoted field are ignored; if the delimiter is a space, a
 *     run of spaces is one delimiter
 * @param nullText the unquoted text that means NULL, usually the empty string
 * @param commentPrefix the prefix of a line that is skipped, or the empty string
 * @param nullPadding whether a record may omit its trailing fields, which are then NULL
 */
public record CsvDialect(
    char delimiter,
    @Nullable Character quote,
    @Nullable Character escape,
    boolean padded,
    String nullText,
    String commentPrefix,
    boolean nullPadding)
    implements Serializable {

  public static CsvDialect of(char delimiter, boolean quoted) {
    return new CsvDialect(
        delimiter, quoted ? Character.valueOf('"') : null, null, false, "", "", false);
  }

  public boolean quoted() {
    return quote != null;
  }

  /** Whether this is RFC 4180's dialect, with any delimiter, and with or without quoting. */
  public boolean isStandard() {
    return (quote == null || quote == '"') && escape == null && !padded && commentPrefix.isEmpty();
  }

  public CsvDialect withPadding() {
    return new CsvDialect(delimiter, quote, escape, true, nullText, commentPrefix, nullPadding);
  }

  public boolean collapsesSpaces() {
    return padded && delimiter == ' ';
  }
}
