package dev.duroc.shell;

import dev.duroc.dialect.Dialect;
import dev.duroc.session.CompletionSource;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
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
  /** Each constant is the name of a group in {@link #PIG}. */
  enum Kind {
    COMMENT,
    TEXT,
    NUMBER,
    WORD,
    SYMBOL
  }

  private static final Pattern PIG =
      Pattern.compile(
          "(?<COMMENT>--[^\\n]*+|(?<![\\w*/])/\\*.*?(?:\\*/|\\z))"
              + "|(?<TEXT>'(?:[^'\\\\]++|\\\\.?)*+'?)"
              + "|(?<NUMBER>\\d[\\w.]*+)"
              + "|(?<WORD>[$\\\\]?\\w++(?:::\\w*+)*+)"
              + "|(?<SYMBOL>\\S)",
          Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

  static List<ShellToken> in(String input) {
    BitSet sql = CompletionSource.sqlIn(input);
    List<ShellToken> tokens = new ArrayList<>();
    for (int at = 0; at < input.length(); ) {
      if (sql.get(at) && !Character.isWhitespace(input.charAt(at))) {
        SqlLexer lexer = new SqlLexer(input, at, input.length(), Dialect.POSTGRESQL);
        Kind kind = kindOf(lexer.next());
        tokens.add(
            new ShellToken(kind, input.substring(lexer.start(), lexer.end()), lexer.start(), true));
        at = lexer.end();
        continue;
      }
      Matcher match = PIG.matcher(input).useTransparentBounds(true);
      if (!match.region(at, input.length()).lookingAt()) {
        at++;
        continue;
      }
      for (Kind kind : Kind.values()) {
        if (match.group(kind.name()) != null) {
          tokens.add(new ShellToken(kind, match.group(), at, false));
        }
      }
      at = match.end();
    }
    return tokens;
  }

  private static Kind kindOf(SqlToken.Type type) {
    return switch (type) {
      case COMMENT -> Kind.COMMENT;
      case STRING, QUOTED_NAME -> Kind.TEXT;
      case NUMBER -> Kind.NUMBER;
      case WORD, PARAMETER -> Kind.WORD;
      case SYMBOL, END -> Kind.SYMBOL;
    };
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
