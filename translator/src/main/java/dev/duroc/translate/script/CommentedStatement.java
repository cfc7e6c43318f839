package dev.duroc.translate.script;

import dev.duroc.diagnostic.Span;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.SqlStatement;
import java.util.ArrayList;
import java.util.List;

/**
 * A SQL statement with its comments: those above it, and those on its last line.
 *
 * @param extent the span of the statement, its comments and its semicolon
 */
record CommentedStatement(SqlStatement statement, Span text, Span extent) {
  static List<CommentedStatement> of(List<Span> statements) {
    List<CommentedStatement> all = new ArrayList<>();
    int start = 0;
    for (Span text : statements) {
      boolean last = all.size() == statements.size() - 1;
      int lineEnd = text.source().span(text.end(), text.end()).wholeLine().end();
      Span gap =
          text.source()
              .span(
                  text.end(),
                  last ? text.source().text().length() : statements.get(all.size() + 1).start());
      int end = text.end();
      for (SqlToken token : SqlLexer.tokenize(gap)) {
        if (!token.is(";")
            && (token.type() != SqlToken.Type.COMMENT
                || (!last && token.span().start() >= lineEnd))) {
          break;
        }
        end = token.span().end();
      }
      all.add(
          new CommentedStatement(
              SqlPlanner.parse(text).statement(), text, text.source().span(start, end)));
      start = end;
    }
    return all;
  }

  /** The lines of the statement's comments, excluding those inside {@code part}. */
  List<String> commentsOutside(Span part) {
    return SqlLexer.tokenize(extent).stream()
        .filter(
            token ->
                token.type() == SqlToken.Type.COMMENT
                    && (token.span().start() < part.start() || token.span().start() >= part.end()))
        .flatMap(SqlToken::commentLines)
        .toList();
  }
}
