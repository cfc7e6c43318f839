/**
 * SQL's functions of text: editing, patterns, encodings, and paths into XML and JSON.
 *
 * <p>May depend on {@code sql.function.number} and what it may.
 */
@NullMarked
package dev.duroc.sql.function.text;

import org.jspecify.annotations.NullMarked;
