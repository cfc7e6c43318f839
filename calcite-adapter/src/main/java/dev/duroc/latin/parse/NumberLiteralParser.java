package dev.duroc.latin.parse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinLexer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/** Parses numeric literals. */
final class NumberLiteralParser {
  /**
   * The maximum exponent, since arithmetic on a constant such as {@code 1e999999999BD} would run
   * for hours.
   */
  private static final int MAX_EXPONENT = 10_000;

  private NumberLiteralParser() {}

  static Number value(Token token, Span span) {
    String text = token.getText();
    return switch (token.getType()) {
      case PigLatinLexer.INTEGER ->
          parseBounded(text, Integer.SIZE, "an int", "write `" + text + "L` for a long", span)
              .intValue();
      case PigLatinLexer.LONG_NUMBER ->
          parseBounded(
                  stripSuffix(text, 1),
                  Long.SIZE,
                  "a long",
                  "write `" + stripSuffix(text, 1) + "BI` for a biginteger",
                  span)
              .longValue();
      case PigLatinLexer.FLOAT_NUMBER -> Float.valueOf(text);
      case PigLatinLexer.DOUBLE_NUMBER -> Double.valueOf(text);
      case PigLatinLexer.BIG_INTEGER -> new BigInteger(stripSuffix(text, 2));
      default -> bigDecimal(stripSuffix(text, 2), span);
    };
  }

  /** Parses a field position or a count. */
  static int parseInt(String digits, Span span) {
    return parseBounded(digits, Integer.SIZE, "an int", "use a smaller number", span).intValue();
  }

  private static BigInteger parseBounded(
      String digits, int bits, String type, String fix, Span span) {
    BigInteger value = new BigInteger(digits);
    if (value.bitLength() >= bits) {
      throw tooLarge(digits, type, fix, span);
    }
    return value;
  }

  private static BigDecimal bigDecimal(String text, Span span) {
    int exponent = text.toLowerCase(Locale.ROOT).indexOf('e');
    if (exponent >= 0
        && Math.abs(Double.parseDouble(text.substring(exponent + 1))) > MAX_EXPONENT) {
      throw tooLarge(text, "a bigdecimal", "keep the exponent within " + MAX_EXPONENT, span);
    }
    return new BigDecimal(text);
  }

  private static DurocException tooLarge(String text, String type, String fix, Span span) {
    return Diagnostic.error(ErrorCode.OUT_OF_RANGE, text + " does not fit in " + type)
        .at(span)
        .fix(fix)
        .toException();
  }

  private static String stripSuffix(String text, int suffix) {
    return text.substring(0, text.length() - suffix);
  }
}
