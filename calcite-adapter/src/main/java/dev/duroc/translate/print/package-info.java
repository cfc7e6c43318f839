/**
 * Lays Pig Latin syntax trees out as text that Apache Pig reads back, within 100 columns. Start at
 * {@link StatementPrinter}.
 *
 * <p>May depend on {@code latin.syntax} and {@code builtin}.
 */
@NullMarked
package dev.duroc.translate.print;

import org.jspecify.annotations.NullMarked;
