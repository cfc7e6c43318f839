package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The comments in a query, each given out once. */
final class UserComments {
  private final Deque<Token> remaining = new ArrayDeque<>();
  private final int queryStart;

  UserComments(Span query) {
    Token.scan(query).stream()
        .filter(token -> token.type() == Token.Type.COMMENT)
        .forEach(remaining::add);
    queryStart = new Tokens(query).peek().span().start();
  }

  /** The lines of the comments before the query. */
  List<String> heading() {
    return take(comment -> comment.start() < queryStart);
  }

  /** The lines of the comments inside a clause, at the end of its last line, or just above it. */
  List<String> about(Span clause) {
    String text = clause.source().text();
    int lineEnd = clause.source().span(clause.end(), clause.end()).wholeLine().end();
    return take(
        comment ->
            comment.source().equals(clause.source())
                && (comment.start() >= clause.start()
                    ? comment.start() < lineEnd
                    : text.substring(comment.end(), clause.start()).isBlank()
                        && text.substring(comment.wholeLine().start(), comment.start()).isBlank()));
  }

  List<String> rest() {
    return take(comment -> true);
  }

  private List<String> take(Predicate<Span> wanted) {
    List<Token> taken = remaining.stream().filter(comment -> wanted.test(comment.span())).toList();
    remaining.removeIf(comment -> wanted.test(comment.span()));
    return taken.stream().flatMap(comment -> lines(comment.text())).toList();
  }

  private static Stream<String> lines(String comment) {
    return comment.startsWith("--")
        ? Stream.of(comment.substring(2).strip())
        : comment
            .substring(2, comment.length() - 2)
            .strip()
            .lines()
            .map(line -> line.replaceFirst("^\\s*(\\* ?)?", ""));
  }
}
