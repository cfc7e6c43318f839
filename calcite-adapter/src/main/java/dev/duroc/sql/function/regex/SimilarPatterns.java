package dev.duroc.sql.function.regex;

import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import com.google.common.collect.ImmutableList;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.text.TextFunctions;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SIMILAR TO, whose patterns combine LIKE's wildcards with some regular expression syntax. */
public final class SimilarPatterns {
  /** What the two markers become: the part before them is as short as it can be. */
  private static final ImmutableList<String> MARKERS = ImmutableList.of("){1,1}?(", "){1,1}(?:");

  private SimilarPatterns() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(SimilarPatterns.class, FunctionCategory.PATTERNS);
    family.overloads("SIMILAR TO").implementedBy("similar", List.of(TEXT, TEXT, TEXT), BOOLEAN);
    family
        .overloads("SUBSTRING")
        .implementedBy("marked", List.of(TEXT, TEXT, TEXT), TEXT, MAY_BE_NULL);
    return family;
  }

  public static boolean similar(String text, String pattern, String escape) {
    return RegexFunctions.contains(text, toRegex(pattern, escape));
  }

  /** The part of a match that is between two escaped double quotes in the pattern. */
  public static @Nullable String marked(String text, String pattern, String escape) {
    return RegexFunctions.firstGroup(text, toRegex(pattern, escape));
  }

  /** The regular expression, in PostgreSQL's syntax, that a pattern stands for. */
  public static String toRegex(String pattern, String escape) {
    if (TextFunctions.length(escape) > 1) {
      throw FunctionErrors.badArgument("ESCAPE takes one character, or none");
    }
    StringBuilder regex = new StringBuilder("^(?:");
    Iterator<String> markers = MARKERS.iterator();
    int brackets = 0;
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      if (!escape.isEmpty() && pattern.startsWith(escape, i)) {
        i += escape.length();
        if (brackets == 0 && pattern.startsWith("\"", i)) {
          if (!markers.hasNext()) {
            throw FunctionErrors.badArgument(
                "a SIMILAR pattern may have at most two escaped double quotes");
          }
          regex.append(markers.next());
        } else if (i < pattern.length()) {
          regex.append('\\').append(pattern.charAt(i));
        }
        continue;
      }
      brackets += next == '[' ? 1 : next == ']' && brackets > 0 ? -1 : 0;
      if (next == '\\' || (brackets == 0 && ".^$".indexOf(next) >= 0)) {
        regex.append('\\').append(next);
      } else {
        regex.append(
            brackets > 0
                ? next
                : next == '%' ? ".*" : next == '_' ? '.' : next == '(' ? "(?:" : next);
      }
    }
    return regex.append(")$").toString();
  }
}
