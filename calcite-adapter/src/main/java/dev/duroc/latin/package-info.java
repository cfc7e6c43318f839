/**
 * The Pig Latin front end. Start at {@link PigLatin}, which takes the statements that {@code
 * latin.parse} reads, binds and lowers them, and says what a session must do about each.
 *
 * <p>May depend on the packages below it, {@code builtin}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.latin;

import org.jspecify.annotations.NullMarked;
