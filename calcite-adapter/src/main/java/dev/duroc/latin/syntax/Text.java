package dev.duroc.latin.syntax;

import dev.duroc.diagnostic.Span;

/** A quoted string or a word of a command. The value has no quotes and no escapes. */
public record Text(Span span, String value) {
  /** Text that no user wrote. */
  public static Text of(String value) {
    return new Text(Span.NOWHERE, value);
  }
}
