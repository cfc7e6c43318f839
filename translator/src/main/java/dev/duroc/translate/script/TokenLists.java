package dev.duroc.translate.script;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/** Reads the tokens of procedural code, for which the grammar has no rules. */
final class TokenLists {
  private TokenLists() {}

  static boolean is(List<SqlToken> tokens, int index, String... spellings) {
    return index >= 0 && index < tokens.size() && tokens.get(index).is(spellings);
  }

  /**
   * The position of the first of some words outside parentheses and CASE, or else the size of the
   * list.
   */
  static int indexOf(List<SqlToken> tokens, String... spellings) {
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      SqlToken token = tokens.get(i);
      if (isInVariable(tokens, i)) {
        continue;
      } else if (depth == 0 && token.is(spellings)) {
        return i;
      }
      depth += token.is("(", "CASE") ? 1 : token.is(")", "END") ? -1 : 0;
    }
    return tokens.size();
  }

  /**
   * The position of the parenthesis that closes the one at {@code open}, or else the size of the
   * list.
   */
  static int closing(List<SqlToken> tokens, int open) {
    return open + 1 + indexOf(Util.skip(tokens, open + 1), ")");
  }

  /** Splits a list at its own commas. */
  static List<List<SqlToken>> split(List<SqlToken> list) {
    List<List<SqlToken>> items = new ArrayList<>();
    for (int start = 0; start < list.size(); start += Util.last(items).size() + 1) {
      List<SqlToken> rest = Util.skip(list, start);
      items.add(rest.subList(0, indexOf(rest, ",")));
    }
    return items;
  }

  /**
   * How many tokens the name at a position has: two for {@code @name}, and none if it is no name.
   */
  static int nameLength(List<SqlToken> tokens, int index) {
    return isInVariable(tokens, index + 1)
        ? 2
        : index < tokens.size() && tokens.get(index).isName() ? 1 : 0;
  }

  /** The name at a position, in lower case. */
  static String name(List<SqlToken> tokens, int index) {
    return tokens.subList(index, index + nameLength(tokens, index)).stream()
        .map(SqlToken::unquoted)
        .collect(joining())
        .toLowerCase(Locale.ROOT);
  }

  /** All the names in a list, in lower case. */
  static Set<String> names(List<SqlToken> tokens) {
    return IntStream.range(0, tokens.size())
        .filter(i -> !isInVariable(tokens, i) && nameLength(tokens, i) > 0)
        .mapToObj(i -> name(tokens, i))
        .collect(toSet());
  }

  /** The text of some tokens, on one line. */
  static String text(List<SqlToken> tokens) {
    return IntStream.range(0, tokens.size())
        .mapToObj(i -> (i == 0 || touchesPrevious(tokens, i) ? "" : " ") + tokens.get(i).text())
        .collect(joining());
  }

  static boolean touchesPrevious(List<SqlToken> tokens, int index) {
    return tokens.get(index - 1).span().end() == tokens.get(index).span().start();
  }

  private static boolean isInVariable(List<SqlToken> tokens, int index) {
    return index < tokens.size()
        && tokens.get(index).type() == SqlToken.Type.WORD
        && is(tokens, index - 1, "@")
        && touchesPrevious(tokens, index);
  }
}
