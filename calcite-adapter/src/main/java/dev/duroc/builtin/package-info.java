/**
 * What Pig Latin's functions, casts and arithmetic mean. Each family is one class that holds a
 * table of signatures and the static methods that generated code calls. Start at {@link Builtins}.
 *
 * <p>May depend on {@code builtin.type}, {@code algebra}, {@code value}, {@code help} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.builtin;

import org.jspecify.annotations.NullMarked;
