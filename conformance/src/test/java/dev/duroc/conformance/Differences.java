package dev.duroc.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Compares the lines that a case should print with those that it did. */
final class Differences {
  private static final int SHOWN = 4;

  private Differences() {}

  static Optional<String> between(
      List<String> expected,
      List<String> actual,
      boolean ordered,
      BiPredicate<String, String> same) {
    List<String> extra = new ArrayList<>(actual);
    List<String> missing = new ArrayList<>();
    for (String line : expected.stream().filter(line -> !extra.remove(line)).toList()) {
      extra.stream()
          .filter(other -> same.test(line, other))
          .findFirst()
          .ifPresentOrElse(extra::remove, () -> missing.add(line));
    }
    if (!missing.isEmpty() || !extra.isEmpty()) {
      return Optional.of(show("missing", missing) + ", " + show("unexpected", extra));
    }
    return IntStream.range(0, ordered ? expected.size() : 0)
        .filter(i -> !same.test(expected.get(i), actual.get(i)))
        .mapToObj(i -> "line " + (i + 1) + " is " + actual.get(i) + ", not " + expected.get(i))
        .findFirst();
  }

  static boolean close(double left, double right, double relative) {
    return Math.abs(left - right) <= relative * Math.max(Math.abs(left), Math.abs(right));
  }

  private static String show(String kind, List<String> lines) {
    return lines.size() + " " + kind + " " + lines.subList(0, Math.min(SHOWN, lines.size()));
  }
}
