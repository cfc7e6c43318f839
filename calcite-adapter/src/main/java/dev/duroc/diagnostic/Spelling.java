package dev.duroc.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a misspelt one was probably meant to be. */
public final class Spelling {
  private Spelling() {}

  /** The candidate nearest to {@code typed}, ignoring case, if any is near enough to offer. */
  public static Optional<String> closest(String typed, Collection<String> candidates) {
    int tolerance = Math.min(typed.length() - 1, Math.max(2, typed.length() / 3));
    return candidates.stream()
        .filter(candidate -> distance(typed, candidate) <= tolerance)
        .min(Comparator.comparingInt(candidate -> distance(typed, candidate)));
  }

  /** The fix that offers the {@link #closest} candidate, or else {@code otherwise}. */
  public static String suggest(String typed, Collection<String> candidates, String otherwise) {
    return closest(typed, candidates).map(name -> "did you mean `" + name + "`?").orElse(otherwise);
  }

  private static int distance(String left, String right) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(left.toLowerCase(Locale.ROOT), right.toLowerCase(Locale.ROOT));
  }
}
