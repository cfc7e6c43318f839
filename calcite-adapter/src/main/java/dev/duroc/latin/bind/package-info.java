/**
 * Resolves the names in Pig Latin's syntax trees, checks their types and writes out their casts,
 * which gives a bound plan. Start at {@link Binder}. Statements and operators are bound here, with
 * the help of {@code scope}, {@code expression} and {@code storage}.
 *
 * <p>May depend on {@code latin.syntax}, {@code latin.plan}, {@code latin.extension}, {@code
 * builtin}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.latin.bind;

import org.jspecify.annotations.NullMarked;
