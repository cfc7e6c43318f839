package dev.duroc.algebra;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the fields of a table's records are parted, quoted and left out.
 *
 * @param quote what a field may stand in, if anything
 * @param escape what makes the next character plain text, if anything
 * @param padded whether spaces round an unquoted field do not count
 * @param nullText the unquoted field that is NULL, which is usually the empty one
 */
public record CsvDialect(
    char delimiter,
    @Nullable Character quote,
    @Nullable Character escape,
    boolean padded,
    String nullText)
    implements Serializable {

  public static CsvDialect of(char delimiter, boolean quoted) {
    return new CsvDialect(delimiter, quoted ? Character.valueOf('"') : null, null, false, "");
  }

  public boolean quoted() {
    return quote != null;
  }

  /** Whether it is RFC 4180's, with any delimiter, or that without quotes. */
  public boolean isStandard() {
    return (quote == null || quote == '"') && escape == null && !padded;
  }

  public CsvDialect withPadding() {
    return new CsvDialect(delimiter, quote, escape, true, nullText);
  }
}
