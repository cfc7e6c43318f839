package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.value.ValueComparator;
import java.util.List;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The rarer functions that search and change text. */
public final class TextEditing {
  private TextEditing() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(TextEditing.class, FunctionCategory.TEXT);
    family
        .function(
            "TRANSLATE(text, from, to)",
            "The text with each character of from replaced by its match in to.")
        .runs("translate", List.of(TEXT, TEXT, TEXT), TEXT)
        .example("TRANSLATE('pig', 'pi', 'ho')", "hog");
    family
        .function(
            "OVERLAY(text PLACING part FROM start [FOR length])",
            "The text with a stretch replaced.")
        .runs("overlay", List.of(TEXT, TEXT, BIGINT, BIGINT), TEXT)
        .optional(1)
        .example("OVERLAY('piglet' PLACING 'pen' FROM 4)", "pigpen");
    family
        .function("LOCATE(part, text [, start])", "Where part first stands, counted from 1, or 0.")
        .runs("locate", List.of(TEXT, TEXT, BIGINT), INTEGER)
        .example("LOCATE('an', 'banana', 3)", "4");
    family
        .function(
            "SUBSTRING_INDEX(text, delimiter, count)",
            "The first parts, or with a negative count the last.")
        .runs("substringIndex", List.of(TEXT, TEXT, INTEGER), TEXT)
        .example("SUBSTRING_INDEX('a:b:c', ':', 2)", "a:b");
    family
        .function("FIND_IN_SET(text, list)", "The place of the text in a list with commas, or 0.")
        .runs("findInSet", List.of(TEXT, TEXT), INTEGER)
        .example("FIND_IN_SET('b', 'a,b,c')", "2");
    family
        .function("SPACE(count)", "So many spaces.")
        .runs("spaces", List.of(BIGINT), TEXT)
        .example("CONCAT('a', SPACE(3), 'b')", "a   b");
    family
        .function(
            "STRCMP(text, text)", "-1, 0 or 1 as the first sorts before, with or after the second.")
        .runs("compare", List.of(TEXT, TEXT), INTEGER)
        .example("STRCMP('a', 'b')", "-1");
    family
        .function("LEVENSHTEIN(text, text)", "How many edits turn one text into the other.")
        .runs("distance", List.of(TEXT, TEXT), INTEGER)
        .example("LEVENSHTEIN('pig', 'pen')", "2");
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
    return Integer.signum(ValueComparator.compareText(left, right));
  }

  public static int distance(String left, String right) {
    return LevenshteinDistance.getDefaultInstance().apply(left, right);
  }
}
