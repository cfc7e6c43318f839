package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The short names that a student would write, such as {@code filtered} and {@code joined}. In a
 * textbook script they replace a composed name that is long or does not read as English.
 */
final class PlainAliases {
  private static final int LONGEST = 27;
  private static final int LONGEST_TOLERATED = 36;

  /** A word from a throwaway SQL alias, a lone letter, or small words that make no phrase. */
  private static final Pattern GARBLED =
      Pattern.compile(
          "(^|_)(te?mp|cte|agg|subq)s?\\d*(_|$)"
              + "|(^|(?<!s_with|contains|_is)_)[a-z]\\d*(_|$)"
              + "|(^|_)(with|without|by|per)_(in|is|has|of|by|with|rows)_"
              + "|_rows_|\\d_rows$|_(by|in|of)$|\\d_\\d"
              + "|^all_(per|by|other|computed|filtered|selected|kept)(_|$)");

  private PlainAliases() {}

  /** A plain name that is free if the composed one is clumsy, or else the composed one. */
  static String choose(
      String composed, String subject, Operator operator, Predicate<String> isFree) {
    return reads(composed, LONGEST)
        ? composed
        : candidates(composed, subject, operator).stream()
            .filter(isFree)
            .findFirst()
            .orElse(composed);
  }

  private static boolean reads(String name, int longest) {
    return name.length() <= longest && !GARBLED.matcher(Nouns.words(name)).find();
  }

  private static List<String> candidates(String composed, String subject, Operator operator) {
    String step = step(composed, operator);
    List<String> names = new ArrayList<>();
    if (NameSuggester.isTable(subject) && step.matches("filtered|selected|flagged|kept")) {
      names.add(step + "_" + Nouns.plural(subject));
    }
    names.add(step.equals("kept") ? "kept_rows" : step);
    names.removeIf(name -> !reads(name, LONGEST));
    // A long name says more than a second use of a plain one.
    if (reads(composed, LONGEST_TOLERATED)) {
      names.add(composed);
    }
    if (!step.equals(composed)) {
      names.add(step + (step.equals("summary") ? "_2" : "_again"));
    }
    return names;
  }

  /** What a statement does to its rows. */
  private static String step(String composed, Operator operator) {
    if (operator instanceof Operator.Foreach foreach) {
      return projection(composed, foreach);
    } else if (operator instanceof Operator.Filter) {
      return composed.contains("groups_") ? "kept_groups" : "filtered";
    } else if (operator instanceof Operator.Group) {
      return composed.startsWith("all_") ? "all_rows" : "grouped";
    } else if (operator instanceof Operator.Join) {
      return "joined";
    } else if (operator instanceof Operator.Cross) {
      return "pairs";
    } else if (operator instanceof Operator.Order) {
      return "sorted";
    } else if (operator instanceof Operator.Limit) {
      return composed.startsWith("top_") ? "top_rows" : "first_rows";
    } else if (operator instanceof Operator.Rank) {
      return "ranked";
    }
    return operator instanceof Operator.Distinct ? "distinct_rows" : composed;
  }

  private static String projection(String composed, Operator.Foreach foreach) {
    if (composed.matches("(.*_)?per_.*|.*(summary|overall)")) {
      return "summary";
    } else if (composed.startsWith("typed_")) {
      return "typed";
    } else if (composed.startsWith("other_")) {
      return "others";
    } else if (foreach.items().stream().allMatch(GenerateItem::flatten)) {
      return "kept";
    } else if (composed.contains("with_is_")) {
      return "flagged";
    }
    return foreach.items().stream().allMatch(item -> item.value() instanceof Expression.Reference)
        ? "selected"
        : "computed";
  }
}
