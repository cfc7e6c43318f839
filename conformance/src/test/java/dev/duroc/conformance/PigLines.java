package dev.duroc.conformance;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** When two lines of Pig's output say the same thing. */
final class PigLines {
  private static final Pattern FLOAT = Pattern.compile("-?\\d+\\.\\d+(?:E-?\\d+)?");
  private static final Pattern SCHEMA = Pattern.compile("[\\w:]+: \\{");
  private static final String OPENERS = "({[";
  private static final String CLOSERS = ")}]";

  /** A bracket that has been opened, and the items in it so far. */
  private record Open(String bracket, List<String> items) {
    Open(String bracket) {
      this(bracket, new ArrayList<>(List.of("")));
    }

    void append(String text) {
      items.set(items.size() - 1, items.get(items.size() - 1) + text);
    }

    boolean isClosedBy(String character) {
      return !bracket.isEmpty() && CLOSERS.indexOf(character) == OPENERS.indexOf(bracket);
    }

    boolean isUnordered(boolean orderedBags) {
      return bracket.equals("{")
          ? !orderedBags && items.stream().allMatch(i -> i.isEmpty() || i.startsWith("("))
          : bracket.equals("[") && items.stream().allMatch(i -> i.contains("#"));
    }

    String text() {
      return bracket + String.join(",", items);
    }
  }

  private PigLines() {}

  /**
   * The line with the entries of its maps, and perhaps the tuples of its bags, in a fixed order.
   */
  static String canonical(String line, boolean orderedBags) {
    if (SCHEMA.matcher(line).lookingAt()) {
      return line;
    }
    Deque<Open> open = new ArrayDeque<>(List.of(new Open("")));
    for (String character : line.codePoints().mapToObj(Character::toString).toList()) {
      if (OPENERS.contains(character)) {
        open.addLast(new Open(character));
      } else if (open.getLast().isClosedBy(character)) {
        Open closed = open.removeLast();
        if (closed.isUnordered(orderedBags)) {
          closed.items.sort(Comparator.comparing(PigLines::rounded).thenComparing(item -> item));
        }
        open.getLast().append(closed.text() + character);
      } else if (character.equals(",")) {
        open.getLast().items.add("");
      } else {
        open.getLast().append(character);
      }
    }
    return open.stream().map(Open::text).collect(joining());
  }

  static boolean same(String left, String right) {
    List<String> leftNumbers = numbers(left);
    List<String> rightNumbers = numbers(right);
    return Arrays.equals(FLOAT.split(left, -1), FLOAT.split(right, -1))
        && IntStream.range(0, leftNumbers.size())
            .allMatch(i -> sameNumber(leftNumbers.get(i), rightNumbers.get(i)));
  }

  /** Allows rounding noise, but not another spelling of one value, such as 1.50 for 1.5. */
  private static boolean sameNumber(String left, String right) {
    return left.equals(right)
        || (left.contains("E") == right.contains("E")
            && new BigDecimal(left).compareTo(new BigDecimal(right)) != 0
            && Differences.close(Double.parseDouble(left), Double.parseDouble(right), 1e-9));
  }

  private static List<String> numbers(String line) {
    return FLOAT.matcher(line).results().map(match -> match.group()).toList();
  }

  private static String rounded(String item) {
    return FLOAT
        .matcher(item)
        .replaceAll(number -> String.format(Locale.ROOT, "%.6e", Double.valueOf(number.group())));
  }
}
