package dev.duroc.latin.syntax;

import dev.duroc.diagnostic.Span;

/** A quoted string or a word of a command. The value has no quotes and no escapes. */
public record StringLiteral(Span span, String value) {
  /** Text that no user wrote. */
  public static StringLiteral of(String value) {
    return new StringLiteral(Span.NOWHERE, value);
  }
}
