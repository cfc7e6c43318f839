package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** LIKE and ILIKE. */
public final class LikeOperators {
  private LikeOperators() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(LikeOperators.class, FunctionCategory.PATTERNS);
    family.overloads("LIKE").implementedBy("like", List.of(TEXT, TEXT, TEXT), BOOLEAN);
    family.overloads("ILIKE").implementedBy("likeIgnoreCase", List.of(TEXT, TEXT, TEXT), BOOLEAN);
    return family;
  }

  public static boolean matches(LikePattern pattern, String text) {
    return pattern.matches(text);
  }

  public static boolean matchesLower(LikePattern pattern, String text) {
    return pattern.matches(TextFunctions.lower(text));
  }

  public static boolean like(String text, String pattern, String escape) {
    return !missesDanglingEscape(text, pattern, escape)
        && LikePattern.parse(pattern, escape).matches(text);
  }

  public static boolean likeIgnoreCase(String text, String pattern, String escape) {
    return !missesDanglingEscape(TextFunctions.lower(text), TextFunctions.lower(pattern), escape)
        && matchesLower(lowerPattern(pattern, escape), text);
  }

  /** Whether a pattern ends with an escape that escapes nothing. */
  public static boolean hasDanglingEscape(String pattern, String escape) {
    int length = pattern.length();
    return escape.length() == 1
        && pattern.endsWith(escape)
        && (length - StringUtils.stripEnd(pattern, escape).length()) % 2 == 1;
  }

  /** PostgreSQL fails on a dangling escape only if the match gets that far. */
  private static boolean missesDanglingEscape(String text, String pattern, String escape) {
    if (!hasDanglingEscape(pattern, escape)) {
      return false;
    }
    List<String> parts =
        new ArrayList<>(LikePattern.parse(StringUtils.chop(pattern), escape).parts());
    parts.add(parts.remove(parts.size() - 1) + LikePattern.ANY_CHARACTER);
    parts.add("");
    return !new LikePattern(parts).matches(text);
  }

  private static LikePattern lowerPattern(String pattern, String escape) {
    return new LikePattern(
        LikePattern.parse(pattern, escape).parts().stream().map(TextFunctions::lower).toList());
  }

  /** The operator for LIKE or ILIKE with a constant pattern, which is parsed only once. */
  public static JavaMethodOperator withPattern(String name, String pattern, String escape) {
    return name.equals("LIKE")
        ? JavaMethodOperator.of(name, LikeOperators.class, "matches")
            .binding(LikePattern.parse(pattern, escape))
        : JavaMethodOperator.of(name, LikeOperators.class, "matchesLower")
            .binding(lowerPattern(pattern, escape));
  }
}
