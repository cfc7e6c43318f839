package dev.duroc.records;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a record looks like, whatever its columns. */
public final class Rows {
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(grand )?(totals?|sum|summe|gesamt|totaal|totale):?");

  private Rows() {}

  /** A field without the spaces round it, and never null. */
  public static String cell(List<@Nullable String> row, int position) {
    String field = position < row.size() ? row.get(position) : null;
    return field == null ? "" : field.strip();
  }

  /** How many fields there are up to the last that is not blank. */
  public static int filled(List<@Nullable String> row) {
    int count = row.size();
    while (count > 0 && cell(row, count - 1).isEmpty()) {
      count--;
    }
    return count;
  }

  /** The position of a word such as {@code Total}, if the row starts with one, or else -1. */
  public static int totalLabel(List<@Nullable String> row) {
    int first = 0;
    while (first < row.size() && cell(row, first).isEmpty()) {
      first++;
    }
    return TOTAL.matcher(cell(row, first)).matches() ? first : -1;
  }

  /** Whether a row holds nothing but some words in its first field. */
  public static boolean isRemark(List<@Nullable String> row) {
    return filled(row) == 1 && !Character.isDigit(cell(row, 0).charAt(0));
  }
}
