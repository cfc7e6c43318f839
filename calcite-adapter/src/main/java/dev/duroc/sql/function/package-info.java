/**
 * SQL's operators and functions, with PostgreSQL's meaning. Each is declared once, beside the
 * static method that runs it, in a family here or in a subpackage. The validator reads the
 * signature through {@link ScalarFunction}, and the engine gets the method from {@link
 * SqlMeanings}.
 *
 * <p>No function gives -0.0, which the engine would order below 0.0.
 *
 * <p>The subpackages build on each other in the order {@code base}, {@code number}, {@code text},
 * {@code cast}, {@code date}. All may depend on {@code sqltext}, {@code algebra}, {@code value},
 * {@code help} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.sql.function;

import org.jspecify.annotations.NullMarked;
