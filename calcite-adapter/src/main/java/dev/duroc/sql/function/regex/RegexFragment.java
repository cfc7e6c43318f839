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
    String java,
    int minLength,
    int maxLength,
    Preference preference,
    Set<Property> properties,
    Structure structure) {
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
    /** It has a capturing group inside an alternative or a repetition. */
    CAPTURES_CONDITIONALLY,
    REFERS_BACK,
    /** Some part of it prefers the longest match. */
    PARTLY_GREEDY,
    /** Some part of it prefers the shortest match. */
    PARTLY_LAZY,
    /** Its length varies otherwise than by greedy repetition of single characters. */
    NOT_SIMPLY_GREEDY,
    /** Its length varies otherwise than by lazy repetition of single characters. */
    NOT_SIMPLY_LAZY,
    /** It matches only at the end of the text. */
    ENDS_TEXT,
    /** As a whole pattern, its first match in Java is known to have the preferred length. */
    FIRST_IS_PREFERRED
  }

  /** How a fragment is made of others. */
  sealed interface Structure {}

  record Leaf() implements Structure {}

  record BackReference(int group) implements Structure {}

  record Sequence(List<RegexFragment> parts) implements Structure {}

  record Alternation(List<RegexFragment> branches) implements Structure {}

  record Capture(int group, RegexFragment body) implements Structure {}

  record Repetition(RegexFragment body, int min, int max) implements Structure {}

  static RegexFragment character(String java) {
    return leaf(java, 1, 1);
  }

  static RegexFragment constraint(String java) {
    return leaf(java, 0, 0);
  }

  static RegexFragment endOfText() {
    return leaf("\\z", 0, 0, Property.ENDS_TEXT);
  }

  static RegexFragment backReference(int group) {
    return new RegexFragment(
        "(?:\\" + group + ")",
        0,
        UNBOUNDED,
        Preference.NONE,
        Set.of(Property.REFERS_BACK, Property.NOT_SIMPLY_GREEDY, Property.NOT_SIMPLY_LAZY),
        new BackReference(group));
  }

  private static RegexFragment leaf(String java, int min, int max, Property... properties) {
    return new RegexFragment(java, min, max, Preference.NONE, Set.of(properties), new Leaf());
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
    return new RegexFragment(
        java.toString(), min, max, preference, properties, new Sequence(parts));
  }

  /** Joins alternatives, with the longer ones first unless that would renumber groups. */
  static RegexFragment alternation(List<RegexFragment> given) {
    if (given.size() == 1) {
      return given.get(0);
    }
    List<RegexFragment> branches = new ArrayList<>(given);
    Set<Property> properties = inherited(given, Preference.LONGEST);
    if (!properties.contains(Property.CAPTURES)) {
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
    return new RegexFragment(
        java, min, max, Preference.LONGEST, properties, new Alternation(given));
  }

  /** This fragment in parentheses that do not capture. */
  RegexFragment parenthesized() {
    return new RegexFragment(
        "(?:" + java + ")", minLength, maxLength, preference, properties, structure);
  }

  RegexFragment captured(int group) {
    return new RegexFragment(
        "(" + java + ")",
        minLength,
        maxLength,
        preference,
        Sets.union(properties, Set.of(Property.CAPTURES)).immutableCopy(),
        new Capture(group, this));
  }

  /**
   * Repeats this fragment, which is one atom.
   *
   * @param wanted the quantifier's preference, which is NONE for an exact count
   */
  RegexFragment repeat(int min, int max, Preference wanted) {
    Set<Property> result = inherited(List.of(this), wanted);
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
        java + quantifier(min, max) + (wanted == Preference.SHORTEST ? "?" : ""),
        IntMath.saturatedMultiply(minLength, min),
        IntMath.saturatedMultiply(maxLength, max),
        wanted == Preference.NONE ? preference : wanted,
        result,
        new Repetition(this, min, max));
  }

  private static String quantifier(int min, int max) {
    if (max == UNBOUNDED) {
      return min == 0 ? "*" : min == 1 ? "+" : "{" + min + ",}";
    }
    return min == 0 && max == 1 ? "?" : "{" + min + (min == max ? "" : "," + max) + "}";
  }

  /** The properties that an alternation or a repetition has from its parts and its preference. */
  private static Set<Property> inherited(List<RegexFragment> parts, Preference own) {
    Set<Property> properties = EnumSet.noneOf(Property.class);
    parts.forEach(part -> properties.addAll(part.properties));
    properties.retainAll(EnumSet.range(Property.CAPTURES, Property.PARTLY_LAZY));
    if (properties.contains(Property.CAPTURES)) {
      properties.add(Property.CAPTURES_CONDITIONALLY);
    }
    if (own != Preference.NONE) {
      properties.add(own == Preference.LONGEST ? Property.PARTLY_GREEDY : Property.PARTLY_LAZY);
    }
    return properties;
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

  /** Whether Java is known to divide a match among the groups as PostgreSQL does. */
  boolean capturesExactly() {
    return !is(Property.CAPTURES)
        || !(is(Property.CAPTURES_CONDITIONALLY)
            || (is(Property.NOT_SIMPLY_GREEDY) && is(Property.NOT_SIMPLY_LAZY)));
  }

  boolean is(Property property) {
    return properties.contains(property);
  }

  private boolean hasFixedLength() {
    return minLength == maxLength;
  }
}
