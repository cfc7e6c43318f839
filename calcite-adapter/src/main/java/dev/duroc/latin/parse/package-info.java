/**
 * Turns a script into statements, one at a time, and explains what it cannot read. Start at {@link
 * ScriptReader}.
 *
 * <p>May depend on {@code latin.grammar}, {@code latin.preprocess}, {@code latin.syntax}, {@code
 * builtin} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.latin.parse;

import org.jspecify.annotations.NullMarked;
