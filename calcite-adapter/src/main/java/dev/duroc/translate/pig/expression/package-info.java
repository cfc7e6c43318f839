/**
 * Turns SQL's expressions into Pig Latin's, with the guards that make up for where the two differ.
 * Start at {@link Terms}; each family of functions has a class of its own.
 *
 * <p>May depend on {@code sql.function}, {@code sqltext}, {@code latin.syntax}, {@code builtin},
 * {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.translate.pig.expression;

import org.jspecify.annotations.NullMarked;
