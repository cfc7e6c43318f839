package dev.duroc.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the name that a misspelt name was probably meant to be. */
public final class SpellingSuggester {
  private SpellingSuggester() {}

  /**
   * Returns the candidate nearest to {@code typed}, ignoring case, if any is close enough to
   * suggest.
   */
  public static Optional<String> closest(String typed, Collection<String> candidates) {
    int tolerance =
        Math.min(typed.length() - 1, typed.length() <= 4 ? 1 : Math.max(2, typed.length() / 3));
    return candidates.stream()
        .filter(candidate -> distance(typed, candidate) <= tolerance)
        .min(Comparator.comparingInt(candidate -> distance(typed, candidate)));
  }

  /**
   * Returns a fix that suggests the {@link #closest} candidate, or {@code otherwise} if there is
   * none.
   */
  public static String suggest(String typed, Collection<String> candidates, String otherwise) {
    return closest(typed, candidates).map(name -> "did you mean `" + name + "`?").orElse(otherwise);
  }

  /** The edit distance, in which a transposition of two adjacent characters counts as one edit. */
  private static int distance(String typed, String candidate) {
    String left = typed.toLowerCase(Locale.ROOT);
    String right = candidate.toLowerCase(Locale.ROOT);
    int edits = LevenshteinDistance.getDefaultInstance().apply(left, right);
    int at = StringUtils.indexOfDifference(left, right);
    boolean swapped =
        edits == 2
            && left.length() == right.length()
            && left.charAt(at) == right.charAt(at + 1)
            && left.charAt(at + 1) == right.charAt(at);
    return swapped ? 1 : edits;
  }
}
