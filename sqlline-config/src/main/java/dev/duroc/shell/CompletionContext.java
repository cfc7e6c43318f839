package dev.duroc.shell;

import com.google.common.base.CharMatcher;
import dev.duroc.dialect.Dialect;
import dev.duroc.session.ScriptExecution;
import java.util.List;
import org.jline.reader.CompletingParsedLine;

/**
 * The input around the cursor when Tab was pressed.
 *
 * @param word the typed prefix of the name, with any opening quote, or of the last segment of the
 *     path
 * @param before the tokens of the statement that precede that word
 * @param after the tokens from there to the end of the input
 * @param path whether the word is part of a path
 */
record CompletionContext(
    String line,
    int cursor,
    String word,
    List<ShellToken> before,
    List<ShellToken> after,
    boolean path)
    implements CompletingParsedLine {
  private static final CharMatcher STARTS_PATH = CharMatcher.anyOf("' \t\n");

  static CompletionContext in(String line, int cursor) {
    List<ShellToken> typed =
        ShellToken.in(line.substring(0, cursor)).stream()
            .filter(token -> token.kind() != ShellToken.Kind.COMMENT)
            .toList();
    List<ShellToken> after =
        ShellToken.in(line).stream().filter(token -> token.start() >= cursor).toList();
    List<ShellToken> statement =
        typed.subList(startOfLastStatement(line, typed, cursor), typed.size());
    if (statement.isEmpty()) {
      return new CompletionContext(line, cursor, "", statement, after, false);
    }
    ShellToken first = statement.get(0);
    ShellToken last = statement.get(statement.size() - 1);
    boolean touching = last.end() == cursor;
    boolean quoted = touching && last.kind() == ShellToken.Kind.TEXT && !last.sql() && isOpen(last);
    if (quoted || (Keywords.BEFORE_PATH.contains(first.upperCase()) && first.end() < cursor)) {
      int start = quoted ? last.start() : STARTS_PATH.lastIndexIn(line.substring(0, cursor));
      String name = line.substring(Math.max(start, line.lastIndexOf('/', cursor - 1)) + 1, cursor);
      return new CompletionContext(line, cursor, name, statement, after, true);
    }
    return touching && (last.kind() == ShellToken.Kind.WORD || last.text().matches("\"[^\"]*"))
        ? new CompletionContext(
            line, cursor, last.text(), statement.subList(0, statement.size() - 1), after, false)
        : new CompletionContext(line, cursor, "", statement, after, false);
  }

  /** A statement can end only at a semicolon or a line break, so only those positions are tried. */
  private static int startOfLastStatement(String line, List<ShellToken> tokens, int cursor) {
    for (int i = tokens.size(); i > 0; i--) {
      ShellToken previous = tokens.get(i - 1);
      int next = i < tokens.size() ? tokens.get(i).start() : cursor;
      boolean mayEnd =
          previous.text().equals(";") || line.substring(previous.end(), next).contains("\n");
      if (mayEnd && ScriptExecution.isComplete(line.substring(0, next), Dialect.POSTGRESQL)) {
        return i;
      }
    }
    return 0;
  }

  private static boolean isOpen(ShellToken text) {
    return text.text().length() == 1 || !text.text().endsWith("'");
  }

  /** Whether a path is inside an unclosed quote. */
  boolean quoted() {
    return previous(1).kind() == ShellToken.Kind.TEXT && previous(1).end() == cursor;
  }

  /** The part of a path that precedes the word. */
  String folder() {
    String head = line.substring(0, cursor - word.length());
    return head.substring((quoted() ? previous(1).start() : STARTS_PATH.lastIndexIn(head)) + 1);
  }

  /** The token {@code distance} positions before the word, or an empty token if there is none. */
  ShellToken previous(int distance) {
    return distance > before.size()
        ? new ShellToken(ShellToken.Kind.SYMBOL, "", 0, false)
        : before.get(before.size() - distance);
  }

  @Override
  public int wordCursor() {
    return word.length();
  }

  @Override
  public int wordIndex() {
    return 0;
  }

  @Override
  public List<String> words() {
    return List.of(word);
  }

  @Override
  public CharSequence escape(CharSequence candidate, boolean complete) {
    return candidate;
  }

  @Override
  public int rawWordCursor() {
    return word.length();
  }

  @Override
  public int rawWordLength() {
    return word.length();
  }
}
