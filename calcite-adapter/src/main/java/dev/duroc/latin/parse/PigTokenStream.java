package dev.duroc.latin.parse;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinLexer;
import dev.duroc.latin.grammar.PigLatinParser;
import dev.duroc.latin.grammar.PigLatinParser.StatementContext;
import dev.duroc.latin.preprocess.SubstitutedText;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.latin.syntax.StringLiteral;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CodePointBuffer;
import org.antlr.v4.runtime.CodePointCharStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.TerminalNode;

/** The tokens of one statement. Parses them, and maps each back to its source position. */
final class PigTokenStream {
  /** The maximum nesting depth of parentheses, prefix operators, types and inline operators. */
  static final int MAX_NESTING = 100;

  private final SubstitutedText text;
  private final int offset;
  private final List<Token> tokens;

  PigTokenStream(SubstitutedText text, int start, int end) {
    this.text = text;
    this.offset = start;
    // A char buffer keeps the lexer's offsets equal to the string's, whatever characters it
    // contains.
    CharBuffer chars = CharBuffer.wrap(text.text().substring(start, end).toCharArray());
    PigLatinLexer lexer =
        new PigLatinLexer(CodePointCharStream.fromBuffer(CodePointBuffer.withChars(chars)));
    lexer.removeErrorListeners();
    CommonTokenStream stream = new CommonTokenStream(lexer);
    stream.fill();
    this.tokens = stream.getTokens();
  }

  StatementContext parse() {
    try {
      return new DepthLimitedParser(tokens).statement();
    } catch (ParseCancellationException failure) {
      throw new PigSyntaxErrors(this, offendingTokenIndex(failure)).explain().toException();
    }
  }

  /** Whether a token of {@code type} can follow the statement's first {@code count} tokens. */
  boolean allows(int count, int type) {
    List<Token> trial = new ArrayList<>();
    tokens.subList(0, count).forEach(token -> trial.add(new CommonToken(token)));
    trial.add(new CommonToken(type, ""));
    try {
      new DepthLimitedParser(trial).statement();
      return true;
    } catch (ParseCancellationException failure) {
      return offendingTokenIndex(failure) > count;
    }
  }

  private static int offendingTokenIndex(ParseCancellationException failure) {
    return ((RecognitionException) requireNonNull(failure.getCause()))
        .getOffendingToken()
        .getTokenIndex();
  }

  /** The token at {@code index}, or the EOF token if the index is out of range. */
  Token get(int index) {
    return tokens.get(index < 0 || index >= tokens.size() ? tokens.size() - 1 : index);
  }

  /** The statement's text, including any renames by a {@link MacroAliasRenamer}. */
  String rewritten() {
    StringBuilder statement = new StringBuilder();
    int copied = offset;
    for (Token token : tokens.subList(0, tokens.size() - 1)) {
      statement.append(text.text(), copied, offset + token.getStartIndex()).append(token.getText());
      copied = offset + token.getStopIndex() + 1;
    }
    return statement.toString();
  }

  Name firstAsName() {
    return new Name(span(get(0)), get(0).getText());
  }

  Span span(Token token) {
    return span(token, token);
  }

  Span span(ParserRuleContext rule) {
    return span(rule.getStart(), rule.getStop());
  }

  Span span(Token first, Token last) {
    return text.span(offset + first.getStartIndex(), offset + last.getStopIndex() + 1);
  }

  Name name(ParserRuleContext rule) {
    return new Name(span(rule), rule.getText());
  }

  /** The value of a quoted string, or of a command in backticks. */
  StringLiteral text(TerminalNode quoted) {
    Token token = quoted.getSymbol();
    String inside = token.getText().substring(1, token.getText().length() - 1);
    StringBuilder value = new StringBuilder();
    for (int i = 0; i < inside.length(); i++) {
      if (inside.charAt(i) != '\\' || i == inside.length() - 1) {
        value.append(inside.charAt(i));
      } else if (PigKeywords.unescape(inside.charAt(++i)) >= 0) {
        value.append((char) PigKeywords.unescape(inside.charAt(i)));
      } else if (inside.substring(i, Math.min(inside.length(), i + 5)).matches("u\\p{XDigit}{4}")) {
        value.append((char) Integer.parseInt(inside, i + 1, i + 5, 16));
        i += 4;
      } else if (token.getType() == PigLatinLexer.COMMAND) {
        // In a command, Pig drops the backslash of an unknown escape.
        value.append(inside.charAt(i));
      } else {
        int backslash = offset + token.getStartIndex() + i;
        throw PigSyntaxErrors.badEscape(text.span(backslash, backslash + 2), inside.charAt(i));
      }
    }
    return new StringLiteral(span(token), value.toString());
  }

  /**
   * A parser that stops at the first error, and limits nesting so that the stack cannot overflow.
   */
  private final class DepthLimitedParser extends PigLatinParser {
    private int depth;

    DepthLimitedParser(List<Token> input) {
      super(new CommonTokenStream(new ListTokenSource(input)));
      removeErrorListeners();
      setErrorHandler(new BailErrorStrategy());
      getInterpreter().setPredictionMode(PredictionMode.SLL);
    }

    @Override
    public void enterRule(ParserRuleContext rule, int state, int ruleIndex) {
      super.enterRule(rule, state, ruleIndex);
      if (nests(rule) && ++depth > MAX_NESTING) {
        throw PigSyntaxErrors.tooDeep(span(get(rule.getStart().getTokenIndex())), MAX_NESTING);
      }
    }

    @Override
    public void exitRule() {
      depth -= nests(getContext()) ? 1 : 0;
      super.exitRule();
    }

    private boolean nests(ParserRuleContext rule) {
      return switch (rule.getRuleIndex()) {
        case RULE_unary, RULE_type, RULE_relation, RULE_macroBody -> true;
        case RULE_negation -> rule.getStart().getType() == PigLatinLexer.NOT;
        default -> false;
      };
    }
  }
}
