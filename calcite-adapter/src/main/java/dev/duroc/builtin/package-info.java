/**
 * Pig Latin's built-in functions, casts and arithmetic. Each family is one class, with a table of
 * signatures and the static methods that generated code calls. Start at {@link BuiltinRegistry}.
 */
@NullMarked
package dev.duroc.builtin;

import org.jspecify.annotations.NullMarked;
