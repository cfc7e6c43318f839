package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.text.TextFunctions.length;
import static dev.duroc.sql.function.text.TextFunctions.substring;

import com.google.common.base.Splitter;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import java.util.List;

/** The functions that find a substring, or split a string at one. */
public final class TextSearchFunctions {
  private TextSearchFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(TextSearchFunctions.class, FunctionCategory.TEXT);
    family
        .function(
            "STRPOS(text, part)", "The position of the first occurrence of part, from 1, or 0.")
        .orCalled("INSTR")
        .implementedBy("position", List.of(TEXT, TEXT), INTEGER)
        .example("STRPOS('piglet', 'let')", "4");
    family
        .function("STARTS_WITH(text, prefix)", "Whether the text starts with the prefix.")
        .implementedBy("startsWith", List.of(TEXT, TEXT), BOOLEAN)
        .example("STARTS_WITH('piglet', 'pig')", "true");
    family.overloads("^@").sameAs("STARTS_WITH");
    family
        .function(
            "SPLIT_PART(text, delimiter, position)",
            "One of the parts between delimiters, counted from 1.")
        .implementedBy("splitPart", List.of(TEXT, TEXT, INTEGER), TEXT)
        .example("SPLIT_PART('a:b:c', ':', 2)", "b");
    family
        .function(
            "LOCATE(part, text [, start])",
            "The position of the first occurrence of part, from 1, or 0.")
        .implementedBy("locate", List.of(TEXT, TEXT, BIGINT), INTEGER)
        .example("LOCATE('an', 'banana', 3)", "4");
    family
        .function(
            "SUBSTRING_INDEX(text, delimiter, count)",
            "The first parts, or with a negative count the last.")
        .implementedBy("substringIndex", List.of(TEXT, TEXT, INTEGER), TEXT)
        .example("SUBSTRING_INDEX('a:b:c', ':', 2)", "a:b");
    family
        .function(
            "FIND_IN_SET(text, list)", "The position of the text in a comma-separated list, or 0.")
        .implementedBy("findInSet", List.of(TEXT, TEXT), INTEGER)
        .example("FIND_IN_SET('b', 'a,b,c')", "2");
    return family;
  }

  public static int position(String text, String sought) {
    int index = text.indexOf(sought);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }

  public static boolean startsWith(String text, String prefix) {
    return text.startsWith(prefix);
  }

  /** SPLIT_PART. A negative number counts the parts from the end. */
  public static String splitPart(String text, String delimiter, int number) {
    if (number == 0) {
      throw FunctionErrors.badArgument("SPLIT_PART counts parts from 1, or back from -1");
    }
    List<String> parts =
        delimiter.isEmpty() ? List.of(text) : Splitter.on(delimiter).splitToList(text);
    int index = number > 0 ? number - 1 : parts.size() + number;
    return index >= 0 && index < parts.size() ? parts.get(index) : "";
  }

  public static int locate(String sought, String text, long start) {
    boolean inside = start >= 1 && start <= length(text) + 1L;
    int found = inside ? position(substring(text, start), sought) : 0;
    return found == 0 ? 0 : found + (int) start - 1;
  }

  /** The first {@code count} parts, or the last ones if the count is negative. */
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
}
