package dev.duroc.latin.parse;

import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.parse.Cutter.Language;
import dev.duroc.latin.parse.Cutter.Piece;
import dev.duroc.latin.preprocess.Expansion;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/**
 * Reads a script of Pig Latin, Grunt's commands and SQL, one statement at a time.
 *
 * <p>As in Pig, the parameters of the whole script are replaced before anything runs, but each
 * statement is parsed only when it is asked for, so a DUMP prints before a later mistake is
 * noticed. Parameters are not replaced in SQL. The last statement needs no semicolon.
 */
public final class ScriptReader {
  private final Deque<Supplier<Statement>> pending = new ArrayDeque<>();

  /**
   * Replaces the script's parameters, and adds those that it declares to {@code parameters}.
   *
   * @throws dev.duroc.diagnostic.DurocException if a parameter has no value
   */
  public ScriptReader(Source script, Parameters parameters) {
    Cutter cutter = new Cutter(script.text());
    for (Piece piece = cutter.next(); piece != null; piece = cutter.next()) {
      Span span = script.span(piece.start(), piece.end());
      switch (piece.language()) {
        case DIRECTIVE -> cutter.resumeAt(parameters.declare(script, piece.start()));
        case PIG, COMMAND -> add(parameters.expand(span, cutter.comments()));
        case MACRO, PIG_OVER_SQL, SQL -> add(Expansion.verbatim(span));
      }
    }
  }

  /** Whether a shell should run {@code text} now, and not wait for another line. */
  public static boolean isComplete(String text) {
    Cutter cutter = new Cutter(text);
    boolean closed = true;
    for (Piece piece = cutter.next(); piece != null; piece = cutter.next()) {
      closed = piece.closed();
    }
    return closed && !cutter.commentOpen();
  }

  public boolean hasNext() {
    return !pending.isEmpty();
  }

  /**
   * Parses the next statement.
   *
   * @throws dev.duroc.diagnostic.DurocException if it has a syntax error; reading can go on after
   *     it
   */
  public Statement next() {
    return pending.remove().get();
  }

  /** A parameter's value may hold statements of its own, so its text is cut again. */
  private void add(Expansion expansion) {
    Cutter cutter = new Cutter(expansion.text());
    for (Piece next = cutter.next(); next != null; next = cutter.next()) {
      Piece piece = next;
      pending.add(() -> parse(expansion, piece));
    }
  }

  private static Statement parse(Expansion text, Piece piece) {
    Span span = text.span(piece.start(), piece.end());
    if (piece.language() == Language.SQL) {
      return new Statement.Sql(span);
    } else if (piece.language() == Language.COMMAND) {
      return Commands.parse(text, piece);
    } else if (piece.language() == Language.PIG_OVER_SQL) {
      Name alias = new Tokens(text, piece.start(), piece.body()).firstAsName();
      return new Statement.Assign(
          span, alias, new Operator.Query(text.span(piece.body(), piece.end())));
    }
    Tokens tokens = new Tokens(text, piece.start(), piece.end());
    return new StatementBuilder(tokens).visit(tokens.parse().statementBody());
  }
}
