package dev.duroc.latin.syntax;

import dev.duroc.diagnostic.Span;

/** The input of an operator: an alias, or another operator in parentheses. */
public sealed interface OperatorInput permits Name, Operator {
  Span span();
}
