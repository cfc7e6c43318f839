package dev.duroc.sql.function.regex;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A part of a regular expression in Java's syntax, with what is known of its matches.
 *
 * <p>Of the matches that start at one position, PostgreSQL takes the longest or the shortest, and
 * Java the first that it finds. The properties identify the patterns for which those are the same.
 *
 * @param maxLength the most characters that it matches, or {@link #UNBOUNDED}
 */
record RegexFragment(
    String java, int minLength, int maxLength, Preference preference, Set<Property> properties) {
  static final int UNBOUNDED = Integer.MAX_VALUE;

  /** Which of several matches is chosen. */
  enum Preference {
    NONE,
    LONGEST,
    SHORTEST
  }

  /** A fact about a fragment. */
  enum Property {
    /** It has a capturing group. */
    CAPTURES,
    /** It matches only at the end of the text. */
    ENDS_TEXT,
    /** Its length varies otherwise than by greedy repetition of single characters. */
    NOT_SIMPLY_GREEDY,
    /** Its length varies otherwise than by lazy repetition of single characters. */
    NOT_SIMPLY_LAZY,
    /** As a whole pattern, its first match in Java is known to have the preferred length. */
    FIRST_IS_PREFERRED
  }

  static RegexFragment character(String java) {
    return new RegexFragment(java, 1, 1, Preference.NONE, Set.of());
  }

  static RegexFragment constraint(String java) {
    return new RegexFragment(java, 0, 0, Preference.NONE, Set.of());
  }

  static RegexFragment endOfText() {
    return new RegexFragment("\\z", 0, 0, Preference.NONE, Set.of(Property.ENDS_TEXT));
  }

  static RegexFragment backReference(int group) {
    return new RegexFragment(
        "(?:\\" + group + ")",
        0,
        UNBOUNDED,
        Preference.NONE,
        Set.of(Property.NOT_SIMPLY_GREEDY, Property.NOT_SIMPLY_LAZY));
  }

  static RegexFragment sequence(List<RegexFragment> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    StringBuilder java = new StringBuilder();
    int min = 0;
    int max = 0;
    Preference preference = Preference.NONE;
    Set<Property> properties = EnumSet.noneOf(Property.class);
    for (RegexFragment part : parts) {
      java.append(part.java);
      min = IntMath.saturatedAdd(min, part.minLength);
      max = IntMath.saturatedAdd(max, part.maxLength);
      preference = preference == Preference.NONE ? part.preference : preference;
      properties.addAll(part.properties);
    }
    properties.remove(Property.FIRST_IS_PREFERRED);
    return new RegexFragment(java.toString(), min, max, preference, properties);
  }

  /** Joins alternatives, with the longer ones first unless that would renumber groups. */
  static RegexFragment alternation(List<RegexFragment> given) {
    if (given.size() == 1) {
      return given.get(0);
    }
    List<RegexFragment> branches = new ArrayList<>(given);
    Set<Property> properties = EnumSet.noneOf(Property.class);
    if (branches.stream().anyMatch(branch -> branch.is(Property.CAPTURES))) {
      properties.add(Property.CAPTURES);
    } else {
      branches.sort(
          Comparator.comparing((RegexFragment branch) -> branch.is(Property.ENDS_TEXT))
              .thenComparingInt(RegexFragment::maxLength)
              .reversed());
      List<RegexFragment> open =
          branches.stream().filter(branch -> !branch.is(Property.ENDS_TEXT)).toList();
      if (open.stream().allMatch(RegexFragment::hasFixedLength)
          || (open.size() == 1
              && open.get(0).preference == Preference.LONGEST
              && open.get(0).isExact())) {
        properties.add(Property.FIRST_IS_PREFERRED);
      }
    }
    int min = branches.stream().mapToInt(RegexFragment::minLength).min().orElseThrow();
    int max = branches.stream().mapToInt(RegexFragment::maxLength).max().orElseThrow();
    if (min != max) {
      properties.addAll(List.of(Property.NOT_SIMPLY_GREEDY, Property.NOT_SIMPLY_LAZY));
    }
    String java = branches.stream().map(RegexFragment::java).collect(joining("|"));
    return new RegexFragment(java, min, max, Preference.LONGEST, properties);
  }

  RegexFragment group(boolean capturing) {
    return new RegexFragment(
        (capturing ? "(" : "(?:") + java + ")",
        minLength,
        maxLength,
        preference,
        capturing ? Sets.union(properties, Set.of(Property.CAPTURES)).immutableCopy() : properties);
  }

  /**
   * Repeats this fragment.
   *
   * @param wanted the quantifier's preference, which is NONE for an exact count
   */
  RegexFragment repeat(String quantifier, int min, int max, Preference wanted) {
    Set<Property> result = EnumSet.noneOf(Property.class);
    if (is(Property.CAPTURES)) {
      result.add(Property.CAPTURES);
    }
    if (hasFixedLength()) {
      result.add(Property.FIRST_IS_PREFERRED);
    }
    if (!hasFixedLength() || (min != max && maxLength > 1)) {
      result.addAll(List.of(Property.NOT_SIMPLY_GREEDY, Property.NOT_SIMPLY_LAZY));
    } else if (min != max) {
      result.add(
          wanted == Preference.LONGEST ? Property.NOT_SIMPLY_LAZY : Property.NOT_SIMPLY_GREEDY);
    }
    return new RegexFragment(
        java + quantifier,
        IntMath.saturatedMultiply(minLength, min),
        IntMath.saturatedMultiply(maxLength, max),
        wanted == Preference.NONE ? preference : wanted,
        result);
  }

  /** Whether, as a whole pattern, its first match in Java is the one that PostgreSQL chooses. */
  boolean isExact() {
    return hasFixedLength()
        || is(Property.ENDS_TEXT)
        || is(Property.FIRST_IS_PREFERRED)
        || !is(
            preference == Preference.SHORTEST
                ? Property.NOT_SIMPLY_LAZY
                : Property.NOT_SIMPLY_GREEDY);
  }

  private boolean hasFixedLength() {
    return minLength == maxLength;
  }

  private boolean is(Property property) {
    return properties.contains(property);
  }
}
