package dev.duroc.latin.parse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinLexer;
import dev.duroc.latin.syntax.PigKeywords;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/**
 * The base class of syntax error diagnoses, with access to the tokens around the offending token.
 */
abstract class SyntaxErrorContext {
  final PigTokenStream tokens;
  final int index;
  final Span here;
  final String found;

  SyntaxErrorContext(PigTokenStream tokens, int index) {
    this.tokens = tokens;
    this.index = index;
    this.here = tokens.span(tokens.get(index));
    this.found = text(index);
  }

  static Diagnostic error(String summary, Span span) {
    return Diagnostic.error(ErrorCode.SYNTAX, summary).at(span);
  }

  final boolean startsLine(int at) {
    return at > 0 && tokens.get(at).getLine() > tokens.get(at - 1).getLine();
  }

  final boolean isReserved(int at) {
    return PigKeywords.RESERVED_WORDS.contains(word(at)) && type(at) != PigLatinLexer.IDENTIFIER;
  }

  /** The source span from one token to another. */
  final Span span(int first, int last) {
    return tokens.span(tokens.get(first), tokens.get(last));
  }

  final boolean isName(int at) {
    return type(at) == PigLatinLexer.IDENTIFIER;
  }

  final int type(int at) {
    return tokens.get(at).getType();
  }

  final String text(int at) {
    return type(at) == Token.EOF ? "" : tokens.get(at).getText();
  }

  final String word(int at) {
    return text(at).toUpperCase(Locale.ROOT);
  }

  static int literal(String symbol) {
    return ExpectedTokens.typeOf(symbol);
  }
}
