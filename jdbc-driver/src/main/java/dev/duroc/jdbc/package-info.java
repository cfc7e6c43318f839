/**
 * The JDBC driver. {@link DurocMeta} is Avatica's view of a session, and does the work; the
 * subclasses of Avatica's connection, statements and result set add what its protocol lacks: clean
 * errors, warnings and cancelling.
 *
 * <p>May depend on {@code session}, and on {@code algebra}, {@code sqltext} and {@code diagnostic}
 * for the types that a session's results are made of.
 */
@NullMarked
package dev.duroc.jdbc;

import org.jspecify.annotations.NullMarked;
