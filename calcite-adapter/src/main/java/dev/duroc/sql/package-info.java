/**
 * SQL text into the algebra, with PostgreSQL's meaning. Start at {@link Sql}.
 *
 * <p>A query passes through {@link QueryText} (respelled for Babel's parser), {@link Desugaring}
 * (special syntax into plain calls), {@link Validator} (names and types) and {@link Converter}.
 * {@link SyntaxErrors} and {@link ValidationErrors} put Calcite's complaints in the user's terms.
 *
 * <p>May depend on {@code sql.function}, {@code catalog}, {@code sqltext}, {@code algebra} and
 * {@code diagnostic}.
 */
@NullMarked
package dev.duroc.sql;

import org.jspecify.annotations.NullMarked;
