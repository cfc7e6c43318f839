package dev.duroc.latin.syntax;

import dev.duroc.diagnostic.Span;

/** A quoted string or a word of a command. The value is unquoted and unescaped. */
public record StringLiteral(Span span, String value) {
  /** Creates a string literal with no source position. */
  public static StringLiteral of(String value) {
    return new StringLiteral(Span.NOWHERE, value);
  }
}
