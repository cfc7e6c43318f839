package dev.duroc.algebra;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the fields of a table's records are separated, quoted and left out.
 *
 * @param quote what a field may stand in, if anything
 * @param escape what makes the next character plain text, if anything
 * @param padded whether spaces round an unquoted field do not count; if the delimiter is a space, a
 *     run of them is one delimiter
 * @param nullText the unquoted field that is NULL, which is usually the empty one
 * @param commentPrefix what starts a line that is skipped, or the empty string
 * @param nullPadding whether a record may leave off its last fields, which are then NULL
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

  /** Whether it is RFC 4180's, with any delimiter, or that without quotes. */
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
