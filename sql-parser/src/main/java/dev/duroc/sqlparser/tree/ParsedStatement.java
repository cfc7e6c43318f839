package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;

/** A statement, and what the parser noted about its text. */
public record ParsedStatement(Span span, SqlStatement statement, StatementIndex index) {}
