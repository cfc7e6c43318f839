package dev.duroc.latin.syntax;

import dev.duroc.diagnostic.Span;

/**
 * The name of a relation, a field or a function. It may hold {@code ::} or, for a function, dots.
 */
public record Name(Span span, String text) implements OperatorInput {
  /** What {@code @}, the relation that was defined last, is called. */
  public static final String PREVIOUS = "@";

  /** A name that no user wrote. */
  public static Name of(String text) {
    return new Name(Span.NOWHERE, text);
  }

  @Override
  public String toString() {
    return text;
  }
}
