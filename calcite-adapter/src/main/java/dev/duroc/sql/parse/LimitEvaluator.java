package dev.duroc.sql.parse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.math.BigInteger;
import java.util.Optional;

/**
 * Evaluates integer arithmetic after LIMIT or OFFSET, where the parser accepts only a single
 * number.
 */
final class LimitEvaluator {
  private final SqlTokenStream tokens;

  private LimitEvaluator(SqlTokenStream tokens) {
    this.tokens = tokens;
  }

  /** If such an expression comes next, consumes it and returns its value. */
  static Optional<String> rewriteNext(SqlTokenStream tokens) {
    if (tokens.peek(-1).is("LIMIT") && tokens.accept("NULL")) {
      return Optional.of("ALL");
    } else if (!tokens.peek(-1).is("LIMIT", "OFFSET") || !isArithmetic(tokens)) {
      return Optional.empty();
    }
    Span start = tokens.peek().span();
    BigInteger count = new LimitEvaluator(tokens).sum();
    if (count.signum() < 0) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, "a number of rows cannot be " + count)
          .at(start.to(tokens.peek(-1).span()))
          .toException();
    }
    return Optional.of(count.toString());
  }

  private static boolean isArithmetic(SqlTokenStream tokens) {
    int first = 0;
    while (tokens.peek(first).is("(")) {
      first++;
    }
    return isInteger(tokens.peek(first)) && (first > 0 || tokens.peek(1).is("+", "-", "*", "/"));
  }

  private static boolean isInteger(SqlToken token) {
    return token.text().matches("\\d+");
  }

  private BigInteger sum() {
    BigInteger sum = product();
    while (tokens.peek().is("+", "-")) {
      sum = tokens.next().is("+") ? sum.add(product()) : sum.subtract(product());
    }
    return sum;
  }

  private BigInteger product() {
    BigInteger product = factor();
    while (tokens.peek().is("*", "/")) {
      SqlToken operator = tokens.next();
      BigInteger factor = factor();
      if (operator.is("/") && factor.signum() == 0) {
        throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, "division by zero")
            .at(operator.span())
            .toException();
      }
      product = operator.is("*") ? product.multiply(factor) : product.divide(factor);
    }
    return product;
  }

  private BigInteger factor() {
    if (tokens.accept("(")) {
      BigInteger inside = sum();
      tokens.expect(")");
      return inside;
    } else if (!isInteger(tokens.peek())) {
      throw tokens.expected("an integer");
    }
    return new BigInteger(tokens.next().text());
  }
}
