package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.ValueKind.BIGINT;
import static dev.duroc.sql.function.base.ValueKind.INTEGER;
import static dev.duroc.sql.function.base.ValueKind.TEXT;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.value.ValueOrder;
import java.util.List;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The rarer functions that search and change text. */
public final class TextEditing {
  private TextEditing() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(TextEditing.class);
    family.add("TRANSLATE", List.of(TEXT, TEXT, TEXT), TEXT, "translate");
    family.add("OVERLAY", List.of(TEXT, TEXT, BIGINT), TEXT, "overlay");
    family.add("OVERLAY", List.of(TEXT, TEXT, BIGINT, BIGINT), TEXT, "overlay");
    family.add("LOCATE", List.of(TEXT, TEXT, BIGINT), INTEGER, "locate");
    family.add("SUBSTRING_INDEX", List.of(TEXT, TEXT, INTEGER), TEXT, "substringIndex");
    family.add("FIND_IN_SET", List.of(TEXT, TEXT), INTEGER, "findInSet");
    family.add("SPACE", List.of(BIGINT), TEXT, "spaces");
    family.add("STRCMP", List.of(TEXT, TEXT), INTEGER, "compare");
    family.add("LEVENSHTEIN", List.of(TEXT, TEXT), INTEGER, "distance");
    return family;
  }

  /** A character with no counterpart is left out. */
  public static String translate(String text, String from, String to) {
    int[] sought = from.codePoints().toArray();
    int[] replacements = to.codePoints().toArray();
    StringBuilder result = new StringBuilder();
    for (int character : text.codePoints().toArray()) {
      int index = Ints.indexOf(sought, character);
      if (index < replacements.length) {
        result.appendCodePoint(index < 0 ? character : replacements[index]);
      }
    }
    return result.toString();
  }

  public static String overlay(String text, String insert, long start) {
    return overlay(text, insert, start, TextFunctions.length(insert));
  }

  public static String overlay(String text, String insert, long start, long count) {
    return TextFunctions.substring(text, 1, LongMath.saturatedSubtract(start, 1))
        + insert
        + TextFunctions.substring(text, LongMath.saturatedAdd(start, count));
  }

  public static int locate(String sought, String text, long start) {
    boolean inside = start >= 1 && start <= TextFunctions.length(text) + 1L;
    int found = inside ? TextFunctions.position(TextFunctions.substring(text, start), sought) : 0;
    return found == 0 ? 0 : found + (int) start - 1;
  }

  /** The first so many parts, or the last if the count is negative. */
  public static String substringIndex(String text, String delimiter, int count) {
    if (delimiter.isEmpty()) {
      return "";
    }
    List<String> parts = Splitter.on(delimiter).splitToList(text);
    int size = parts.size();
    return String.join(
        delimiter,
        count < 0
            ? parts.subList(Math.max(0, size + count), size)
            : parts.subList(0, Math.min(count, size)));
  }

  public static int findInSet(String sought, String list) {
    return list.isEmpty() ? 0 : Splitter.on(',').splitToList(list).indexOf(sought) + 1;
  }

  public static String spaces(long count) {
    return TextFunctions.repeat(" ", count);
  }

  public static int compare(String left, String right) {
    return Integer.signum(ValueOrder.compareText(left, right));
  }

  public static int distance(String left, String right) {
    return LevenshteinDistance.getDefaultInstance().apply(left, right);
  }
}
