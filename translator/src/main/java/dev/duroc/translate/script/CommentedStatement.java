package dev.duroc.translate.script;

import com.google.common.base.Suppliers;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A piece of a file with its comments: those above it, and those on its last line.
 *
 * @param position its index among the pieces of the file
 * @param extent the span of the statement, its comments and its semicolon
 */
record CommentedStatement(
    int position,
    SqlFileSplitter.Kind kind,
    Span text,
    Span extent,
    Supplier<ParsedStatement> parser) {
  static List<CommentedStatement> of(List<SqlFileSplitter.Piece> pieces) {
    List<CommentedStatement> all = new ArrayList<>();
    int start = 0;
    for (SqlFileSplitter.Piece piece : pieces) {
      Span text = piece.text();
      boolean last = all.size() == pieces.size() - 1;
      int lineEnd = text.source().span(text.end(), text.end()).wholeLine().end();
      int next = last ? text.source().text().length() : pieces.get(all.size() + 1).text().start();
      int end = text.end();
      for (SqlToken token : tokens(text.source().span(text.end(), next))) {
        if (!token.is(";")
            && (token.type() != SqlToken.Type.COMMENT
                || (!last && token.span().start() >= lineEnd))) {
          break;
        }
        end = token.span().end();
      }
      all.add(
          new CommentedStatement(
              all.size(),
              piece.kind(),
              text,
              text.source().span(start, end),
              Suppliers.memoize(
                  () -> {
                    requireDecoded(text);
                    return SqlPlanner.parse(text);
                  })));
      start = end;
    }
    return all;
  }

  /** Parses the statement, or fails with its syntax error. */
  ParsedStatement parsed() {
    return parser.get();
  }

  /** The statement, if it is SQL that parses. */
  Optional<SqlStatement> ifValid() {
    try {
      return kind == SqlFileSplitter.Kind.SQL
          ? Optional.of(parsed().statement())
          : Optional.empty();
    } catch (DurocException invalid) {
      return Optional.empty();
    }
  }

  /** Whether the statement's text starts with a match of a regular expression, in any case. */
  boolean startsWith(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).matcher(text.text()).lookingAt();
  }

  /** Whether the statement asks for rows, or was meant to. */
  boolean isQuery() {
    return kind == SqlFileSplitter.Kind.SQL
        && ifValid()
            .map(SqlStatement.Query.class::isInstance)
            .orElseGet(
                () ->
                    startsWith(
                        "(?s)SEL|WITH|VALUES|\\(|FROM|/\\*|(?!CREATE|INSERT|UPDATE|DELETE|MERGE|ALTER|REPLACE|SET|DECLARE|EXEC|CALL|FETCH|REVOKE|COPY|BULK).*\\bFROM\\b"));
  }

  /** The tables that are named in a part of the statement. */
  List<String> tablesIn(Span part) {
    return parsed().index().tablesIn(part).stream().map(table -> table.last().unquoted()).toList();
  }

  List<String> comments() {
    return commentsOutside(Span.NOWHERE);
  }

  /** The statement's tokens, without its comments. */
  List<SqlToken> code() {
    return tokens(text).stream().filter(token -> token.type() != SqlToken.Type.COMMENT).toList();
  }

  /** The lines of the statement's comments, excluding those inside {@code part}. */
  List<String> commentsOutside(Span part) {
    List<Span> around =
        kind == SqlFileSplitter.Kind.SQL
            ? List.of(extent)
            : List.of(
                text.source().span(extent.start(), text.start()),
                text.source().span(text.end(), extent.end()));
    return around.stream()
        .flatMap(span -> tokens(span).stream())
        .filter(
            token ->
                token.type() == SqlToken.Type.COMMENT
                    && (token.span().start() < part.start() || token.span().start() >= part.end()))
        .flatMap(SqlToken::commentLines)
        .toList();
  }

  /** Bytes of another encoding are harmless in comments. */
  private static void requireDecoded(Span text) {
    for (SqlToken token : text.text().indexOf('\uFFFD') < 0 ? List.<SqlToken>of() : tokens(text)) {
      if (token.type() != SqlToken.Type.COMMENT) {
        token.span().requireDecoded();
      }
    }
  }

  /** Unlike {@link SqlLexer#tokenize}, accepts a quote that is never closed. */
  private static List<SqlToken> tokens(Span span) {
    Source source = span.source();
    SqlLexer lexer = new SqlLexer(source.text(), span.start(), span.end(), source.dialect());
    List<SqlToken> tokens = new ArrayList<>();
    for (SqlToken.Type type; (type = lexer.next()) != SqlToken.Type.END && lexer.isClosed(); ) {
      tokens.add(new SqlToken(type, source.span(lexer.start(), lexer.end())));
    }
    return tokens;
  }

  /** This statement as if it stood at a position of the file. */
  CommentedStatement at(int place) {
    return new CommentedStatement(place, kind, text, extent, parser);
  }
}
