/**
 * The SQL front end: turns a query into the algebra, with PostgreSQL's semantics. Start at {@link
 * SqlPlanner}.
 *
 * <p>A parsed query passes through {@code rewrite} (desugaring), {@code validate} (names and types)
 * and {@link QueryConverter}.
 */
@NullMarked
package dev.duroc.sql;

import org.jspecify.annotations.NullMarked;
