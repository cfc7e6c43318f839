/**
 * Runs the statements of SQL that make, change and remove tables. Start at {@link Database}.
 *
 * <p>Tables stand on a {@link Shelf}: the data directory, or a private one for temporary tables.
 * Every row goes through a {@link TableWriter}.
 *
 * <p>May depend on {@code storage} and on the front ends. It runs queries through its {@link
 * Caller}.
 */
@NullMarked
package dev.duroc.database;

import org.jspecify.annotations.NullMarked;
