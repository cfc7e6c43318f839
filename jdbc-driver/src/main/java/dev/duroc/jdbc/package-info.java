/**
 * The JDBC driver: connections, statements and result sets over a {@link
 * dev.duroc.jdbc.meta.DurocMeta}, which is a session in this process or a server. They extend
 * Avatica's, and replace what those get wrong: conversions, errors, warnings and cancelling.
 *
 * <p>{@link Driver}, {@link DurocDataSource} and {@link PrivateLoader} are all that the one jar
 * shows to a tool, so they use nothing else but by reflection. The rest may depend on {@code
 * session} and on the packages that a session's results are made of.
 */
@NullMarked
package dev.duroc.jdbc;

import org.jspecify.annotations.NullMarked;
