/**
 * SQL's dialects, as data. Each is a constant of {@link Dialect}, with a table of its functions and
 * operators among this package's resources. {@code common.macros} describes the form of those
 * tables.
 */
@NullMarked
package dev.duroc.dialect;

import org.jspecify.annotations.NullMarked;
