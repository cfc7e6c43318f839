/**
 * Translates a SQL query into Pig Latin that a student can read beside it. Start at {@link
 * PigTranslator}.
 *
 * <p>{@link Translation} walks the plan as written and hands each node to the class for its kind. A
 * {@link Demand} goes down the plan, saying what is needed of each column; a {@link Relation} comes
 * back up, and statements are added to the {@link Script} on the way.
 *
 * <p>May depend on {@code translate.pig.expression}, {@code translate.print}, {@code sql}, {@code
 * catalog}, {@code sqltext}, {@code latin}, {@code builtin}, {@code algebra} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.translate.pig;

import org.jspecify.annotations.NullMarked;
