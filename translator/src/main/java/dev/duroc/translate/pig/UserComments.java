package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** The user's comments in a SQL query. Each comment is returned only once. */
final class UserComments {
  private final Deque<SqlToken> remaining = new ArrayDeque<>();
  private final int queryStart;

  UserComments(Span query) {
    SqlLexer.tokenize(query).stream()
        .filter(token -> token.type() == SqlToken.Type.COMMENT)
        .forEach(remaining::add);
    queryStart = new SqlTokenStream(query).peek().span().start();
  }

  /** The lines of the comments before the query. */
  List<String> heading() {
    return take(comment -> comment.start() < queryStart);
  }

  /** The lines of the comments inside a clause, at the end of its last line, or just above it. */
  List<String> forClause(Span clause) {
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
    List<SqlToken> taken =
        remaining.stream().filter(comment -> wanted.test(comment.span())).toList();
    remaining.removeIf(comment -> wanted.test(comment.span()));
    return taken.stream().flatMap(SqlToken::commentLines).toList();
  }
}
