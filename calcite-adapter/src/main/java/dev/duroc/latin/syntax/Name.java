package dev.duroc.latin.syntax;

import dev.duroc.diagnostic.Span;

/**
 * The name of a relation, a field or a function. It may contain {@code ::} or, for a function,
 * dots.
 */
public record Name(Span span, String text) implements OperatorInput {
  /** The alias {@code @}, which refers to the most recently defined relation. */
  public static final String PREVIOUS = "@";

  /** Creates a name with no source position. */
  public static Name of(String text) {
    return new Name(Span.NOWHERE, text);
  }

  @Override
  public String toString() {
    return text;
  }
}
