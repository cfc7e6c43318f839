package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.ValueKind.BOOLEAN;
import static dev.duroc.sql.function.base.ValueKind.TEXT;

import dev.duroc.algebra.Routine;
import dev.duroc.help.Topic;
import dev.duroc.sql.function.base.Family;
import java.util.List;

/** LIKE and ILIKE. */
public final class Patterns {
  private Patterns() {}

  public static Family family() {
    Family family = new Family(Patterns.class, Topic.PATTERNS);
    family.overloads("LIKE").runs("like", List.of(TEXT, TEXT, TEXT), BOOLEAN);
    family.overloads("ILIKE").runs("likeInAnyCase", List.of(TEXT, TEXT, TEXT), BOOLEAN);
    return family;
  }

  public static boolean matches(LikePattern pattern, String text) {
    return pattern.matches(text);
  }

  public static boolean matchesLower(LikePattern pattern, String text) {
    return pattern.matches(TextFunctions.lower(text));
  }

  public static boolean like(String text, String pattern, String escape) {
    return LikePattern.parse(pattern, escape).matches(text);
  }

  public static boolean likeInAnyCase(String text, String pattern, String escape) {
    return matchesLower(lowerPattern(pattern, escape), text);
  }

  private static LikePattern lowerPattern(String pattern, String escape) {
    return new LikePattern(
        LikePattern.parse(pattern, escape).parts().stream().map(TextFunctions::lower).toList());
  }

  /** The routine for LIKE or ILIKE with a pattern that is known, and so is parsed only once. */
  public static Routine withPattern(String name, String pattern, String escape) {
    return name.equals("LIKE")
        ? Routine.of(name, Patterns.class, "matches").binding(LikePattern.parse(pattern, escape))
        : Routine.of(name, Patterns.class, "matchesLower").binding(lowerPattern(pattern, escape));
  }
}
