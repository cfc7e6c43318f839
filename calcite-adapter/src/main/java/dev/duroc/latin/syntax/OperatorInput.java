package dev.duroc.latin.syntax;

import dev.duroc.diagnostic.Span;

/** What an operator reads: an alias, or another operator in parentheses. */
public sealed interface OperatorInput permits Name, Operator {
  Span span();
}
