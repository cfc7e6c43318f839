/**
 * Resolves names, checks types and inserts casts, turning Pig Latin's syntax trees into a bound
 * plan. Start at {@link Binder}. Statements and relational operators are bound here, the rest in
 * the subpackages.
 */
@NullMarked
package dev.duroc.latin.bind;

import org.jspecify.annotations.NullMarked;
