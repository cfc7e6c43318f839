/**
 * Guesses the columns and types of the tables that queries name and nothing declares. Start at
 * {@link Inference}.
 *
 * <p>May depend on {@code sql}, {@code sqltext}, {@code diagnostic} and Calcite's syntax trees.
 */
@NullMarked
package dev.duroc.translate.infer;

import org.jspecify.annotations.NullMarked;
