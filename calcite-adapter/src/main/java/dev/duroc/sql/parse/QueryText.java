package dev.duroc.sql.parse;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.jspecify.annotations.Nullable;

/**
 * A statement rewritten for the Babel parser, with a mapping from its positions back to the user's
 * text.
 */
public final class QueryText {
  /** The marker function that represents {@code AT TIME ZONE zone} inside a subscript. */
  public static final String AT_TIME_ZONE = "AT TIME ZONE";

  private static final SqlParser.Config PARSER =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(DurocConformance.INSTANCE)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withCaseSensitive(false)
          .withIdentifierMaxLength(Integer.MAX_VALUE);

  private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");

  private final Span statement;
  private final FromClausePaths paths;
  private final String rewritten;

  /** The original span of the token at each offset of the rewritten text. */
  private final NavigableMap<Integer, Span> origins = new TreeMap<>();

  private final List<Integer> lineStarts = new ArrayList<>(List.of(0));

  public QueryText(Span statement) {
    this.statement = statement;
    this.paths = new FromClausePaths(statement);
    SqlTokenStream tokens = new SqlTokenStream(statement);
    SqlSyntaxErrors.requireQuery(tokens);
    ClauseRewriter clauseRewriter = new ClauseRewriter(statement);
    StringBuilder text = new StringBuilder();
    while (!tokens.atEnd() && !tokens.peek().is(";")) {
      Span first = tokens.peek().span();
      Span previous = tokens.peek(-1).span();
      if (!text.isEmpty() && first.start() > previous.end()) {
        // Two string literals are concatenated if a line break separates them.
        String gap = statement.source().text().substring(previous.end(), first.start());
        text.append(gap.contains("\n") ? '\n' : ' ');
      }
      int offset = text.length();
      text.append(
          clauseRewriter
              .rewriteNext(tokens)
              .or(() -> paths.rewriteNext(tokens))
              .or(() -> LimitEvaluator.rewriteNext(tokens))
              .orElseGet(() -> TokenRewriter.next(tokens)));
      origins.put(offset, first.to(tokens.peek(-1).span()));
    }
    while (tokens.accept(";")) {
      if (!tokens.atEnd() && !tokens.peek().is(";")) {
        throw SqlSyntaxErrors.secondStatement(tokens.peek());
      }
    }
    rewritten = text.toString();
    LINE_BREAK.matcher(rewritten).results().forEach(lineBreak -> lineStarts.add(lineBreak.end()));
  }

  public Span statement() {
    return statement;
  }

  public FromClausePaths paths() {
    return paths;
  }

  public SqlNode parse() {
    return parse(rewritten);
  }

  private SqlNode parse(String text) {
    try {
      return SqlParser.create(text, PARSER).parseQuery();
    } catch (SqlParseException e) {
      String lower = Ascii.toLowerCase(text);
      if (!lower.equals(text) && String.valueOf(e.getMessage()).startsWith("Incorrect syntax")) {
        // At an upper-case keyword, Calcite's error omits the tokens that it saw. Parsing in lower
        // case fails again, and includes them.
        parse(lower);
      }
      throw SqlSyntaxErrors.explain(e, this);
    }
  }

  public Span span(SqlNode node) {
    return span(node.getParserPosition());
  }

  /** The tokens that a position covers, or the whole query if Calcite synthesised the position. */
  public Span span(@Nullable SqlParserPos position) {
    if (position == null
        || position.getLineNum() < 1
        || position.getLineNum() > lineStarts.size()) {
      return origins.firstEntry().getValue().to(origins.lastEntry().getValue());
    }
    return tokenAt(position.getLineNum(), position.getColumnNum())
        .to(tokenAt(position.getEndLineNum(), position.getEndColumnNum()));
  }

  /**
   * Whether the user wrote {@code (a op b)}. The parser includes the parentheses in the call's
   * position.
   */
  public boolean isInParentheses(SqlCall infix) {
    int start = startOf(infix);
    return start < startOf(infix.operand(0))
        && requireNonNull(origins.get(start)).text().equals("(");
  }

  /**
   * The user's token before an operand, skipping unary signs, which the parser may have dropped.
   */
  public Span tokenBefore(SqlNode operand) {
    Map.Entry<Integer, Span> before = requireNonNull(origins.lowerEntry(startOf(operand)));
    while (before.getValue().text().matches("[-+]")) {
      before = requireNonNull(origins.lowerEntry(before.getKey()));
    }
    return before.getValue();
  }

  private int startOf(SqlNode node) {
    SqlParserPos start = node.getParserPosition();
    return requireNonNull(origins.floorKey(offset(start.getLineNum(), start.getColumnNum())));
  }

  /** The rest of the statement from the start of {@code span}. */
  public Span from(Span span) {
    return statement.source().span(span.start(), statement.end());
  }

  private Span tokenAt(int line, int column) {
    return requireNonNull(origins.floorEntry(offset(line, column))).getValue();
  }

  private int offset(int line, int column) {
    int lineStart = lineStarts.get(Math.max(1, Math.min(line, lineStarts.size())) - 1);
    return Math.max(lineStart + column - 1, origins.firstKey());
  }
}
