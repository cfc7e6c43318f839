package dev.duroc.shell;

import dev.duroc.session.CompletionSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A token of input that is still being typed, so a quote or a comment may be unterminated.
 *
 * @param sql whether it is part of a SQL statement
 */
record ShellToken(Kind kind, String text, int start, boolean sql) {
  /** Each constant is the name of a group in {@link #pattern}. */
  enum Kind {
    COMMENT,
    TEXT,
    NUMBER,
    WORD,
    SYMBOL
  }

  private static final Pattern PIG = pattern("'(?:[^'\\\\]++|\\\\.?)*+'?", "(?:::\\w*+)*+");
  private static final Pattern SQL = pattern("'[^']*+'?|\"[^\"]*+\"?", "");

  private static Pattern pattern(String text, String prefixes) {
    return Pattern.compile(
        "(?<COMMENT>--[^\\n]*+|(?<![\\w*/])/\\*.*?(?:\\*/|\\z))"
            + ("|(?<TEXT>" + text + ")")
            + "|(?<NUMBER>\\d[\\w.]*+)"
            + ("|(?<WORD>[$\\\\]?\\w++" + prefixes + ")")
            + "|(?<SYMBOL>\\S)",
        Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);
  }

  static List<ShellToken> in(String input) {
    BitSet sql = CompletionSource.sqlIn(input);
    List<ShellToken> tokens = new ArrayList<>();
    for (int at = 0; at < input.length(); ) {
      Matcher match = (sql.get(at) ? SQL : PIG).matcher(input).useTransparentBounds(true);
      if (!match.region(at, input.length()).lookingAt()) {
        at++;
        continue;
      }
      for (Kind kind : Kind.values()) {
        if (match.group(kind.name()) != null) {
          tokens.add(new ShellToken(kind, match.group(), at, sql.get(at)));
        }
      }
      at = match.end();
    }
    return tokens;
  }

  int end() {
    return start + text.length();
  }

  /** The text, without the quotes that SQL may put around a name. */
  String name() {
    return text.matches("(?s)\".*\"") ? text.substring(1, text.length() - 1) : text;
  }

  String upperCase() {
    return text.toUpperCase(Locale.ROOT);
  }
}
