/**
 * Translates a SQL query into Pig Latin that a student can read beside it. Start at {@link
 * PigTranslator}.
 *
 * <p>{@code translate.pig.plan} first rewrites the plan to use only operators that Pig has. {@link
 * QueryTranslator} then dispatches each node to the translator for its kind, which adds statements
 * to the {@link PigScriptBuilder} and returns a {@link PigRelation}.
 */
@NullMarked
package dev.duroc.translate.pig;

import org.jspecify.annotations.NullMarked;
