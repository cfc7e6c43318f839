/**
 * SQL queries as a translation builds them, and their text. A {@link Table} is a name that rows go
 * by, a {@link Select} makes them, and a {@link Source} is one mention of a table in a FROM.
 *
 * <p>Nothing has a name until {@link ScriptPrinter} prints it, and only what the result needs is
 * printed. So a translation may add a column or a whole table in case it is wanted.
 *
 * <p>May depend on {@code builtin.form}, {@code builtin.type} and Calcite's dialects.
 */
@NullMarked
package dev.duroc.translate.sql.query;

import org.jspecify.annotations.NullMarked;
