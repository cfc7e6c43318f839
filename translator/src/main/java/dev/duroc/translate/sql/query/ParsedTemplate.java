package dev.duroc.translate.sql.query;

import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A SQL template split into tokens, with the precedence rules that decide where its operands need
 * parentheses.
 */
final class ParsedTemplate {
  /** The precedence of a name, a call or a parenthesised expression. */
  static final int ATOM = 9;

  static final int SUM = 6;

  private static final int NEGATION = 3;
  private static final int COMPARISON = 4;
  private static final int NOT_AN_OPERATOR = -1;
  private static final Pattern PART =
      Pattern.compile("'[^']*'|\\$\\d+|\\{\\w+}|[\\w.]+|\\|\\||//|[<>=]+|\\s+|.");

  private final List<String> parts;

  /**
   * The nesting depth of each part in brackets and CASEs. A bracket, CASE or END itself has the
   * outer depth.
   */
  private final int[] depths;

  ParsedTemplate(String text) {
    parts = PART.matcher(text).results().map(MatchResult::group).toList();
    depths = new int[parts.size()];
    int depth = 0;
    for (int i = 0; i < depths.length; i++) {
      String part = parts.get(i);
      depth -= Set.of(")", "]", "END").contains(part) ? 1 : 0;
      depths[i] = depth;
      depth += Set.of("(", "[", "CASE").contains(part) ? 1 : 0;
    }
  }

  List<String> parts() {
    return parts;
  }

  /** The precedence of the whole template. */
  int precedence() {
    return IntStream.range(0, parts.size())
        .filter(i -> depths[i] == 0)
        .map(this::precedenceOf)
        .filter(precedence -> precedence != NOT_AN_OPERATOR)
        .min()
        .orElse(ATOM);
  }

  /** The minimum precedence that the operand at a position must have to need no parentheses. */
  int requiredPrecedence(int position) {
    int before = neighbour(position, -1);
    int after = neighbour(position, 1);
    int left = precedenceOf(before);
    int right = precedenceOf(after);
    if (left == NEGATION || partAt(before).equals("~")) {
      return ATOM;
    }
    // AND and OR are associative, and comparisons do not chain.
    return Math.max(left < NEGATION ? left : left + 1, right == COMPARISON ? right + 1 : right);
  }

  /**
   * The number of levels to indent a new line before a part, or -1 if no line should start there.
   */
  int breakBefore(int position) {
    boolean choice = parts.get(0).equals("CASE");
    return switch (partAt(position)) {
      case "WHEN", "ELSE" -> choice && depths[position] == 1 ? 1 : -1;
      case "END" -> choice && depths[position] == 0 ? 0 : -1;
      case "AND", "OR", "||", "OVER", "FILTER" -> depths[position] == 0 ? 1 : -1;
      default -> -1;
    };
  }

  private int precedenceOf(int position) {
    return switch (partAt(position)) {
      case "OR" -> 1;
      case "AND" -> 2;
      case "NOT" -> partAt(neighbour(position, -1)).matches("IS|\\$\\d+") ? COMPARISON : NEGATION;
      case "IS", "IN", "LIKE", "RLIKE", "~", "=", "<>", "<", "<=", ">", ">=", "<=>" -> COMPARISON;
      case "||" -> 5;
      case "+", "-" -> SUM;
      case "*", "/", "//", "%", "DIV" -> 7;
      case "COLLATE" -> 8;
      default -> NOT_AN_OPERATOR;
    };
  }

  private int neighbour(int position, int step) {
    return position + (partAt(position + step).equals(" ") ? 2 * step : step);
  }

  private String partAt(int position) {
    return position < 0 || position >= parts.size() ? "" : parts.get(position);
  }
}
