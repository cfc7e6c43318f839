package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.text.TextFunctions.left;
import static dev.duroc.sql.function.text.TextFunctions.length;
import static dev.duroc.sql.function.text.TextFunctions.offset;
import static dev.duroc.sql.function.text.TextFunctions.repeat;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import java.util.List;

/** The functions that trim and pad strings. */
public final class PaddingFunctions {
  private PaddingFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(PaddingFunctions.class, FunctionCategory.TEXT);
    family
        .function(
            "BTRIM(text [, characters])",
            "The text without spaces, or those characters, at either end.")
        .implementedBy("trim", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("BTRIM('--pig-', '-')", "pig");
    family
        .function(
            "LTRIM(text [, characters])",
            "The text without spaces, or those characters, at its start.")
        .implementedBy("trimStart", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("LTRIM('--pig-', '-')", "pig-");
    family
        .function(
            "RTRIM(text [, characters])",
            "The text without spaces, or those characters, at its end.")
        .implementedBy("trimEnd", List.of(TEXT, TEXT), TEXT)
        .optional(1)
        .example("RTRIM('--pig-', '-')", "--pig");
    family
        .function("LPAD(text, length [, filler])", "The text padded on the left to that length.")
        .implementedBy("padStart", List.of(TEXT, BIGINT, TEXT), TEXT)
        .optional(1)
        .example("LPAD('7', 3, '0')", "007");
    family
        .function("RPAD(text, length [, filler])", "The text padded on the right to that length.")
        .implementedBy("padEnd", List.of(TEXT, BIGINT, TEXT), TEXT)
        .optional(1)
        .example("RPAD('pig', 5, '.')", "pig..");
    return family;
  }

  public static String trim(String text) {
    return trim(text, " ");
  }

  public static String trim(String text, String characters) {
    return trimEnd(trimStart(text, characters), characters);
  }

  public static String trimStart(String text) {
    return trimStart(text, " ");
  }

  public static String trimStart(String text, String characters) {
    int start = 0;
    while (start < text.length() && characters.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  public static String trimEnd(String text) {
    return trimEnd(text, " ");
  }

  public static String trimEnd(String text, String characters) {
    int end = text.length();
    while (end > 0 && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  public static String padStart(String text, long width) {
    return padStart(text, width, " ");
  }

  public static String padStart(String text, long width, String fill) {
    return padding(text, width, fill) + text.substring(0, offset(text, width));
  }

  public static String padEnd(String text, long width) {
    return padEnd(text, width, " ");
  }

  public static String padEnd(String text, long width, String fill) {
    return text.substring(0, offset(text, width)) + padding(text, width, fill);
  }

  private static String padding(String text, long width, String fill) {
    long missing = Math.max(width, 0) - length(text);
    return missing <= 0 || fill.isEmpty()
        ? ""
        : left(repeat(fill, missing / length(fill) + 1), missing);
  }
}
