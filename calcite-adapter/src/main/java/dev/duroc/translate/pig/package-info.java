/**
 * Translates a SQL query into Pig Latin that a student can read beside it. Start at {@link
 * PigTranslator}.
 *
 * <p>{@code translate.pig.plan} first outlines the query in the operators that Pig has. {@link
 * Translation} then hands each node of that to the class for its kind. A {@link Relation} comes
 * back up, and statements are added to the {@link Script} on the way.
 *
 * <p>May depend on {@code translate.pig.plan}, {@code translate.pig.expression}, {@code
 * translate.print}, {@code sql}, {@code catalog}, {@code sqltext}, {@code latin}, {@code builtin},
 * {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.translate.pig;

import org.jspecify.annotations.NullMarked;
