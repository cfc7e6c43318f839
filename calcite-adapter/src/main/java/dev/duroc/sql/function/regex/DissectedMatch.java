package dev.duroc.sql.function.regex;

import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.regex.RegexFragment.Preference;
import dev.duroc.sql.function.regex.RegexFragment.Property;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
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
  private final boolean ignoreCase;

  /** Creates a matcher over the text for a fragment. */
  private final Function<RegexFragment, Matcher> matchers;

  /** The start and the end of each group, or -1. */
  private int @Nullable [] bounds;

  DissectedMatch(
      MatchResult whole,
      String text,
      RegexFragment pattern,
      boolean ignoreCase,
      Function<RegexFragment, Matcher> matchers) {
    this.whole = whole;
    this.text = text;
    this.pattern = pattern;
    this.ignoreCase = ignoreCase;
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
      if (!tryDissect(pattern, start(), end())) {
        throw Diagnostic.unsupported("the groups of this match of a pattern with a back reference")
            .because("PostgreSQL would find another match, or none")
            .fix("start the pattern with `(?j)`, for Java's rules")
            .toException();
      }
    }
    return bounds;
  }

  /**
   * Records the groups of a fragment if it matches a range. With a back reference that depends on
   * the earlier groups, so each split is tried in turn.
   */
  private boolean tryDissect(RegexFragment fragment, int from, int to) {
    Cancellation.check();
    RegexFragment.Structure structure = fragment.structure();
    if (!fragment.is(Property.REFERS_BACK)) {
      boolean matches = matches(fragment, from, to);
      if (matches) {
        dissect(fragment, from, to);
      }
      return matches;
    } else if (structure instanceof RegexFragment.BackReference reference) {
      return repeats(reference, 1, 1, from, to);
    } else if (structure instanceof RegexFragment.Capture capture) {
      bounds()[2 * capture.group()] = from;
      bounds()[2 * capture.group() + 1] = to;
      return tryDissect(capture.body(), from, to);
    } else if (structure instanceof RegexFragment.Alternation alternation) {
      return alternation.branches().stream()
          .anyMatch(branch -> attempt(() -> tryDissect(branch, from, to)));
    } else if (structure instanceof RegexFragment.Sequence sequence) {
      int count = leadingUnit(sequence.parts());
      RegexFragment unit = RegexFragment.sequence(sequence.parts().subList(0, count));
      RegexFragment rest = RegexFragment.sequence(Util.skip(sequence.parts(), count));
      return splits(unit, from, from, to - rest.minLength())
          .anyMatch(
              point -> attempt(() -> tryDissect(unit, from, point) && tryDissect(rest, point, to)));
    }
    RegexFragment.Repetition repetition = (RegexFragment.Repetition) structure;
    return repetition.body().structure() instanceof RegexFragment.BackReference reference
        ? repeats(reference, repetition.min(), repetition.max(), from, to)
        : iterates(repetition, 0, from, to);
  }

  /**
   * Whether the iterations after the first {@code done} match a range. Only the last may be empty.
   */
  private boolean iterates(RegexFragment.Repetition repetition, int done, int from, int to) {
    RegexFragment body = repetition.body();
    if (from == to) {
      return done >= repetition.min() || tryDissect(body, from, to);
    }
    return done < repetition.max()
        && splits(body, from, from + 1, to)
            .anyMatch(
                point ->
                    attempt(
                        () ->
                            tryDissect(body, from, point)
                                && iterates(repetition, done + 1, point, to)));
  }

  /** Whether a range consists of copies of a group. */
  private boolean repeats(
      RegexFragment.BackReference reference, int min, int max, int from, int to) {
    String group = group(reference.group());
    if (group == null || group.isEmpty()) {
      return from == to && (group != null || min == 0);
    }
    int copies = (to - from) / group.length();
    return copies >= min
        && copies <= max
        && copies * group.length() == to - from
        && IntStream.range(0, copies)
            .allMatch(
                copy ->
                    text.regionMatches(
                        ignoreCase, from + copy * group.length(), group, 0, group.length()));
  }

  /** Runs a test, and forgets the groups that it recorded if it fails. */
  private boolean attempt(BooleanSupplier test) {
    int[] before = bounds().clone();
    boolean passed = test.getAsBoolean();
    if (!passed) {
      bounds = before;
    }
    return passed;
  }

  /** The points from {@code least} to {@code most} at which a fragment could end, best first. */
  private IntStream splits(RegexFragment left, int from, int least, int most) {
    // A character takes one or two UTF-16 units.
    int first = Math.max(least, from + left.minLength());
    int last = (int) Math.min(most, from + 2L * left.maxLength());
    return IntStream.rangeClosed(0, last - first)
        .map(step -> left.preference() == Preference.SHORTEST ? first + step : last - step)
        .filter(point -> point == text.length() || !Character.isLowSurrogate(text.charAt(point)));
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
      if (part.is(Property.CAPTURES) || part.is(Property.REFERS_BACK) || (greedy && lazy)) {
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
    return splits(left, from, least, to - right.minLength())
        .filter(point -> before.region(from, point).matches() && after.region(point, to).matches())
        .findFirst()
        .orElse(to);
  }

  private boolean matches(RegexFragment fragment, int from, int to) {
    return matchers.apply(fragment).region(from, to).matches();
  }
}
