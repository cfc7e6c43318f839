/**
 * SQL text into the algebra, with PostgreSQL's meaning. Start at {@link Sql}.
 *
 * <p>A query passes through {@code parse} (respelled for Babel's parser), {@code rewrite} (special
 * syntax into plain calls), {@code validate} (names and types) and {@link Converter}.
 *
 * <p>May depend on its subpackages, {@code catalog}, {@code sqltext}, {@code algebra} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.sql;

import org.jspecify.annotations.NullMarked;
