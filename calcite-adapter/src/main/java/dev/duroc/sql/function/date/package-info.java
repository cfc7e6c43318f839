/**
 * SQL's functions of dates, times and intervals, and the templates that write and read them.
 *
 * <p>May depend on {@code sql.function.cast} and what it may.
 */
@NullMarked
package dev.duroc.sql.function.date;

import org.jspecify.annotations.NullMarked;
