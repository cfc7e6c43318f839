/**
 * Pig's operators, casts and functions of single values, as SQL with the same meaning. Most
 * builtins declare their own form; here are those whose form depends on a pattern or a format.
 *
 * <p>May depend on {@code translate.sql.query}, {@code builtin}, {@code algebra} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.translate.sql.scalar;

import org.jspecify.annotations.NullMarked;
