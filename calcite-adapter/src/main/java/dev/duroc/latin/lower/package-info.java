/**
 * Lowers bound Pig plans to Calcite's algebra. Start at {@link Lowering}.
 *
 * <p>May depend on {@code latin.plan}, {@code builtin}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.latin.lower;

import org.jspecify.annotations.NullMarked;
