/**
 * SQL's arithmetic and its functions of numbers.
 *
 * <p>May depend on {@code sql.function.base} and what it may.
 */
@NullMarked
package dev.duroc.sql.function.number;

import org.jspecify.annotations.NullMarked;
