package dev.duroc.sqlparser;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.grammar.SqlBaseParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The generated parser over {@link SqlLexer}'s tokens, with limits on nesting. */
final class BoundedParser extends SqlBaseParser {
  /** An expression takes a few of the grammar's rules for each of its own levels. */
  private static final int MAX_RULE_DEPTH = 2 * SyntaxLimits.MAX_DEPTH;

  private static final int TOKENS_BETWEEN_CHECKS = 256;

  private final Span text;
  private final List<SqlToken> parameters = new ArrayList<>();
  private int depth;

  /** A token for ANTLR. */
  private static final class LexerToken extends CommonToken {
    private static final long serialVersionUID = 1;

    private final transient SqlToken token;

    LexerToken(SqlToken token, int type) {
      super(type);
      this.token = token;
    }

    @Override
    public String getText() {
      return token.text();
    }
  }

  /**
   * Remembers how far the parser has looked. That is where the mistake is, whereas ANTLR may give
   * up on an optional part and report its start.
   */
  private static final class TrackingTokenStream extends CommonTokenStream {
    private int furthest;

    TrackingTokenStream(List<Token> tokens) {
      super(new ListTokenSource(tokens));
    }

    @Override
    public void consume() {
      super.consume();
      if (index() % TOKENS_BETWEEN_CHECKS == 0) {
        Cancellation.check();
      }
      furthest = Math.max(furthest, index());
    }
  }

  BoundedParser(Span text) {
    super(new TrackingTokenStream(tokensOf(text)));
    this.text = text;
    removeErrorListeners();
    setErrorHandler(
        new BailErrorStrategy() {
          @Override
          public void reportError(Parser parser, RecognitionException failure) {
            // The diagnostic is built from the exception.
          }
        });
  }

  static SqlToken unwrap(Token token) {
    return ((LexerToken) token).token;
  }

  /** The parameters that have been parsed, in order. A {@code ?} can also be an operator. */
  List<SqlToken> parameters() {
    return parameters;
  }

  /** Parses with SLL prediction, which is fast, and with full LL only if that fails. */
  <C> C parse(Function<SqlBaseParser, C> rule) {
    try {
      return parse(rule, PredictionMode.SLL);
    } catch (ParseCancellationException needsContext) {
      TrackingTokenStream tokens = (TrackingTokenStream) getTokenStream();
      tokens.furthest = 0;
      try {
        return parse(rule, PredictionMode.LL);
      } catch (ParseCancellationException e) {
        throw SqlSyntaxErrors.explain(
            (RecognitionException) requireNonNull(e.getCause()),
            unwrap(tokens.get(tokens.furthest)),
            text);
      }
    }
  }

  private <C> C parse(Function<SqlBaseParser, C> rule, PredictionMode mode) {
    reset();
    parameters.clear();
    depth = 0;
    getInterpreter().setPredictionMode(mode);
    return rule.apply(this);
  }

  @Override
  public void enterRule(ParserRuleContext context, int state, int rule) {
    super.enterRule(context, state, rule);
    descend();
    if (rule == RULE_parameter) {
      parameters.add(unwrap(getCurrentToken()));
    }
  }

  @Override
  public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
    super.enterRecursionRule(context, state, rule, precedence);
    descend();
  }

  @Override
  public void exitRule() {
    depth--;
    super.exitRule();
  }

  @Override
  public void unrollRecursionContexts(ParserRuleContext parent) {
    depth--;
    super.unrollRecursionContexts(parent);
  }

  private void descend() {
    if (++depth > MAX_RULE_DEPTH) {
      throw SyntaxLimits.tooDeep(unwrap(getCurrentToken()).span());
    }
  }

  /** Checks the parentheses first, since prediction looks ahead through them. */
  private static List<Token> tokensOf(Span text) {
    List<Token> tokens = new ArrayList<>();
    Deque<SqlToken> open = new ArrayDeque<>();
    int brackets = 0;
    SqlTokenStream stream = new SqlTokenStream(text);
    DialectTokens types = new DialectTokens(text.dialect(), stream);
    while (!stream.atEnd()) {
      SqlToken token = stream.next();
      if (types.skipsQualifier(token)) {
        continue;
      }
      boolean symbol =
          token.type() == SqlToken.Type.SYMBOL && token.span().end() == token.span().start() + 1;
      char first = symbol ? text.source().text().charAt(token.span().start()) : ' ';
      if (first == '(') {
        open.push(token);
      } else if (first == ')' && open.poll() == null) {
        throw SqlSyntaxErrors.neverOpened(token);
      }
      brackets = Math.max(0, brackets + (first == '[' ? 1 : first == ']' ? -1 : 0));
      if (open.size() + brackets > SyntaxLimits.MAX_PARENTHESES) {
        throw SyntaxLimits.tooDeep(token.span());
      }
      if (types.closesTwoTypes(token)) {
        tokens.addAll(
            Collections.nCopies(2, token).stream()
                .map(each -> new LexerToken(each, SqlKeywords.typeOf(">")))
                .toList());
        continue;
      }
      tokens.add(new LexerToken(token, types.typeOf(token)));
      if (tokens.size() % TOKENS_BETWEEN_CHECKS == 0) {
        Cancellation.check();
      }
    }
    if (!open.isEmpty()) {
      throw SqlSyntaxErrors.neverClosed(open.pop());
    }
    tokens.add(new LexerToken(stream.peek(), Token.EOF));
    return tokens;
  }
}
