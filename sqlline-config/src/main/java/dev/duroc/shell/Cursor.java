package dev.duroc.shell;

import com.google.common.base.CharMatcher;
import dev.duroc.session.Script;
import java.util.List;
import org.jline.reader.CompletingParsedLine;

/**
 * Where Tab was pressed.
 *
 * @param word what has been typed of the name, with any opening quote, or of the last part of the
 *     path
 * @param before the tokens of the statement in front of that word
 * @param after the tokens from there to the end of the input
 * @param path whether the word is part of a path
 */
record Cursor(
    String line, int cursor, String word, List<Token> before, List<Token> after, boolean path)
    implements CompletingParsedLine {
  private static final CharMatcher STARTS_PATH = CharMatcher.anyOf("' \t\n");

  static Cursor in(String line, int cursor) {
    List<Token> typed =
        Token.in(line.substring(0, cursor)).stream()
            .filter(token -> token.kind() != Token.Kind.COMMENT)
            .toList();
    List<Token> after = Token.in(line).stream().filter(token -> token.start() >= cursor).toList();
    List<Token> statement = typed.subList(startOfLastStatement(line, typed, cursor), typed.size());
    if (statement.isEmpty()) {
      return new Cursor(line, cursor, "", statement, after, false);
    }
    Token first = statement.get(0);
    Token last = statement.get(statement.size() - 1);
    boolean touching = last.end() == cursor;
    boolean quoted = touching && last.kind() == Token.Kind.TEXT && !last.sql() && isOpen(last);
    if (quoted || (Keywords.BEFORE_PATH.contains(first.capitals()) && first.end() < cursor)) {
      int start = quoted ? last.start() : STARTS_PATH.lastIndexIn(line.substring(0, cursor));
      String name = line.substring(Math.max(start, line.lastIndexOf('/', cursor - 1)) + 1, cursor);
      return new Cursor(line, cursor, name, statement, after, true);
    }
    return touching && (last.kind() == Token.Kind.WORD || last.text().matches("\"[^\"]*"))
        ? new Cursor(
            line, cursor, last.text(), statement.subList(0, statement.size() - 1), after, false)
        : new Cursor(line, cursor, "", statement, after, false);
  }

  /** A statement can end only at a semicolon or with a line, so only those places are tried. */
  private static int startOfLastStatement(String line, List<Token> tokens, int cursor) {
    for (int i = tokens.size(); i > 0; i--) {
      Token previous = tokens.get(i - 1);
      int next = i < tokens.size() ? tokens.get(i).start() : cursor;
      boolean mayEnd =
          previous.text().equals(";") || line.substring(previous.end(), next).contains("\n");
      if (mayEnd && Script.isComplete(line.substring(0, next))) {
        return i;
      }
    }
    return 0;
  }

  private static boolean isOpen(Token text) {
    return text.text().length() == 1 || !text.text().endsWith("'");
  }

  /** Whether a path is in quotes that are yet to be closed. */
  boolean quoted() {
    return previous(1).kind() == Token.Kind.TEXT && previous(1).end() == cursor;
  }

  /** The part of a path in front of the word. */
  String folder() {
    String head = line.substring(0, cursor - word.length());
    return head.substring((quoted() ? previous(1).start() : STARTS_PATH.lastIndexIn(head)) + 1);
  }

  /** The token so many places in front of the word, or an empty one if there is none. */
  Token previous(int places) {
    return places > before.size()
        ? new Token(Token.Kind.SYMBOL, "", 0, false)
        : before.get(before.size() - places);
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
