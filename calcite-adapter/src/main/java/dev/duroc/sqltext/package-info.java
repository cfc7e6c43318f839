/**
 * How SQL spells things, in queries, in {@code schema.sql} and in a table's files: its {@link
 * Token}s, the {@link TypeNames names of its types}, and its values {@link ValueReader read from}
 * and {@link ValueWriter written as} text.
 *
 * <p>May depend on {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.sqltext;

import org.jspecify.annotations.NullMarked;
