/**
 * Pig Latin's abstract syntax trees: sealed, immutable and positioned, with names unresolved and
 * types unchecked. Start at {@link Statement}. The parser builds them, and so does the SQL-to-Pig
 * translator, with {@code Span.NOWHERE}. {@link PigKeywords} has the rules for identifiers and
 * string literals.
 */
@NullMarked
package dev.duroc.latin.syntax;

import org.jspecify.annotations.NullMarked;
