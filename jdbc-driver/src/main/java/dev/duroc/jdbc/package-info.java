/**
 * The JDBC driver: connections, statements and result sets over a {@link
 * dev.duroc.jdbc.meta.DurocMeta}, which is either an embedded session or a server. They extend
 * Avatica's classes, and replace their conversions, errors, warnings and cancellation.
 *
 * <p>{@link Driver}, {@link DurocDataSource} and {@link IsolatedClassLoader} are the only classes
 * that the driver's jar exposes, so they reach the others only by reflection.
 */
@NullMarked
package dev.duroc.jdbc;

import org.jspecify.annotations.NullMarked;
