package dev.duroc.sql.function;

import static dev.duroc.sql.function.ValueKind.BOOLEAN;
import static dev.duroc.sql.function.ValueKind.TEXT;

import dev.duroc.algebra.Routine;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** LIKE and ILIKE. */
public final class Patterns {
  private Patterns() {}

  static Overload.Family family() {
    Overload.Family family = new Overload.Family(Patterns.class);
    family.add("LIKE", List.of(TEXT, TEXT, TEXT), BOOLEAN, "like");
    family.add("ILIKE", List.of(TEXT, TEXT, TEXT), BOOLEAN, "likeInAnyCase");
    return family;
  }

  /** A call of LIKE that parses its pattern only once, if the pattern is a constant. */
  static Optional<RexNode> withConstantPattern(
      RexBuilder builder, RexCall call, List<RexNode> arguments) {
    String name = call.getOperator().getName();
    if (!name.equals("LIKE") && !name.equals("ILIKE")) {
      return Optional.empty();
    }
    Span span = SourcePosition.of(call);
    if (Casts.constant(arguments.get(1)) instanceof String pattern
        && Casts.constant(arguments.get(2)) instanceof String escape) {
      try {
        Routine routine =
            name.equals("LIKE")
                ? Routine.of(name, Patterns.class, "matches")
                    .binding(LikePattern.parse(pattern, escape))
                : Routine.of(name, Patterns.class, "matchesLower")
                    .binding(lowerPattern(pattern, escape));
        return Optional.of(routine.call(builder, call.getType(), arguments.subList(0, 1)));
      } catch (DurocException e) {
        throw e.orAt(span);
      }
    }
    return Optional.empty();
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
}
