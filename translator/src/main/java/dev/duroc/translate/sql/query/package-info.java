/**
 * The SQL syntax tree that a translation builds, and its printers. A {@link SqlTable} is a named
 * relation, a {@link Select} defines one, and a {@link FromItem} is one reference to it in a FROM
 * clause.
 *
 * <p>{@link ScriptPrinter} allocates names as it prints, and prints only what the result needs. So
 * a translator may add a column or a whole table speculatively.
 */
@NullMarked
package dev.duroc.translate.sql.query;

import org.jspecify.annotations.NullMarked;
