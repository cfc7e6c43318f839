package dev.duroc.translate.script;

import dev.duroc.diagnostic.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Replaces the text of a file's statements before they are parsed. */
interface StatementRewriter {
  /** A statement's new kind and text, which has as many lines as the old. */
  record Rewritten(SqlFileSplitter.Kind kind, String text) {
    static Rewritten unchanged(CommentedStatement statement) {
      return new Rewritten(statement.kind(), statement.text().text());
    }
  }

  Rewritten rewrite(CommentedStatement statement);

  /** Returns the pieces of a file as spans of a copy of it, which has the same lines. */
  default List<SqlFileSplitter.Piece> rewriteAll(List<CommentedStatement> statements) {
    Source source = statements.get(0).text().source();
    StringBuilder text = new StringBuilder();
    List<Function<Source, SqlFileSplitter.Piece>> moved = new ArrayList<>();
    int copied = 0;
    for (CommentedStatement statement : statements) {
      Rewritten rewritten = rewrite(statement);
      int start = text.append(source.text(), copied, statement.text().start()).length();
      int end = text.append(rewritten.text()).length();
      moved.add(
          copy ->
              new SqlFileSplitter.Piece(
                  rewritten.kind(), copy.in(statement.text().dialect()).span(start, end)));
      copied = statement.text().end();
    }
    Source copy = SqlFileSplitter.withText(source, text + source.text().substring(copied));
    return moved.stream().map(piece -> piece.apply(copy)).toList();
  }
}
