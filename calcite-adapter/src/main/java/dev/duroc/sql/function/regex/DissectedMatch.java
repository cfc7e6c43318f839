package dev.duroc.sql.function.regex;

import dev.duroc.sql.function.regex.RegexFragment.Preference;
import dev.duroc.sql.function.regex.RegexFragment.Property;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * A match whose groups are found by PostgreSQL's rules, when one is first asked for. From left to
 * right, each part of the pattern takes the length that it prefers among those that let the rest
 * match. Java's engine only tests whether a part matches a range.
 */
final class DissectedMatch implements MatchResult {
  private final MatchResult whole;
  private final String text;
  private final RegexFragment pattern;

  /** Creates a matcher over the text for a fragment. */
  private final Function<RegexFragment, Matcher> matchers;

  /** The start and the end of each group, or -1. */
  private int @Nullable [] bounds;

  DissectedMatch(
      MatchResult whole,
      String text,
      RegexFragment pattern,
      Function<RegexFragment, Matcher> matchers) {
    this.whole = whole;
    this.text = text;
    this.pattern = pattern;
    this.matchers = matchers;
  }

  @Override
  public int start() {
    return whole.start();
  }

  @Override
  public int start(int group) {
    return group == 0 ? start() : bounds()[2 * group];
  }

  @Override
  public int end() {
    return whole.end();
  }

  @Override
  public int end(int group) {
    return group == 0 ? end() : bounds()[2 * group + 1];
  }

  @Override
  public String group() {
    return whole.group();
  }

  @Override
  public @Nullable String group(int group) {
    return start(group) < 0 ? null : text.substring(start(group), end(group));
  }

  @Override
  public int groupCount() {
    return whole.groupCount();
  }

  private int[] bounds() {
    if (bounds == null) {
      bounds = new int[2 * (groupCount() + 1)];
      Arrays.fill(bounds, -1);
      dissect(pattern, start(), end());
    }
    return bounds;
  }

  /** Records the groups of a fragment that is known to match a range. */
  private void dissect(RegexFragment fragment, int from, int to) {
    if (!fragment.is(Property.CAPTURES)) {
      return;
    }
    if (fragment.structure() instanceof RegexFragment.Capture capture) {
      bounds()[2 * capture.group()] = from;
      bounds()[2 * capture.group() + 1] = to;
      dissect(capture.body(), from, to);
    } else if (fragment.structure() instanceof RegexFragment.Alternation alternation) {
      alternation.branches().stream()
          .filter(branch -> matches(branch, from, to))
          .findFirst()
          .ifPresent(branch -> dissect(branch, from, to));
    } else if (fragment.structure() instanceof RegexFragment.Sequence sequence) {
      dissectSequence(sequence.parts(), from, to);
    } else if (fragment.structure() instanceof RegexFragment.Repetition repetition) {
      dissectRepetition(repetition, fragment.preference(), from, to);
    }
  }

  private void dissectSequence(List<RegexFragment> parts, int from, int to) {
    int position = from;
    for (List<RegexFragment> rest = parts; !rest.isEmpty(); ) {
      int count = leadingUnit(rest);
      RegexFragment unit = RegexFragment.sequence(rest.subList(0, count));
      rest = rest.subList(count, rest.size());
      int end =
          rest.isEmpty() ? to : split(unit, RegexFragment.sequence(rest), position, position, to);
      dissect(unit, position, end);
      position = end;
    }
  }

  /** The number of leading parts that choose one length together: no groups, and one preference. */
  private static int leadingUnit(List<RegexFragment> parts) {
    boolean greedy = false;
    boolean lazy = false;
    int count = 0;
    for (RegexFragment part : parts) {
      greedy |= part.is(Property.PARTLY_GREEDY);
      lazy |= part.is(Property.PARTLY_LAZY);
      if (part.is(Property.CAPTURES) || (greedy && lazy)) {
        break;
      }
      count++;
    }
    return Math.max(1, count);
  }

  /** Finds the last iteration, which alone sets the groups. */
  private void dissectRepetition(
      RegexFragment.Repetition repetition, Preference preference, int from, int to) {
    RegexFragment body = repetition.body();
    int max = repetition.max();
    if (repetition.min() > 0) {
      dissect(
          body,
          split(body.repeat(repetition.min() - 1, oneFewer(max), preference), body, from, from, to),
          to);
    } else if (from < to) {
      int start = from;
      for (int end = from; end < to; ) {
        start = end;
        max = oneFewer(max);
        end = split(body, body.repeat(0, max, Preference.LONGEST), start, start + 1, to);
      }
      dissect(body, start, to);
    } else if (max > 0 && body.preference() != Preference.SHORTEST && matches(body, from, to)) {
      dissect(body, from, to);
    }
  }

  private static int oneFewer(int max) {
    return max == RegexFragment.UNBOUNDED ? max : max - 1;
  }

  /**
   * The point, at or after {@code least}, where one fragment prefers to hand a range to the next.
   */
  private int split(RegexFragment left, RegexFragment right, int from, int least, int to) {
    Matcher before = matchers.apply(left);
    Matcher after = matchers.apply(right);
    // A character takes one or two UTF-16 units.
    int first = Math.max(least, from + left.minLength());
    int last = (int) Math.min(to - right.minLength(), from + 2L * left.maxLength());
    for (int step = 0; step <= last - first; step++) {
      int point = left.preference() == Preference.SHORTEST ? first + step : last - step;
      if ((point == text.length() || !Character.isLowSurrogate(text.charAt(point)))
          && before.region(from, point).matches()
          && after.region(point, to).matches()) {
        return point;
      }
    }
    return to;
  }

  private boolean matches(RegexFragment fragment, int from, int to) {
    return matchers.apply(fragment).region(from, to).matches();
  }
}
