/**
 * SQL's scalar operators and functions, with PostgreSQL's meaning. Each is declared once, as an
 * {@link Overload} beside the static method that runs it: the validator reads the signature through
 * {@link ScalarFunction}, and the engine gets the method from {@link SqlMeanings}.
 *
 * <p>No function gives -0.0, which the engine would order below 0.0.
 *
 * <p>May depend on {@code sqltext}, {@code algebra}, {@code value} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.sql.function;

import org.jspecify.annotations.NullMarked;
