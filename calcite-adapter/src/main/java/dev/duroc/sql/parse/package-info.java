/**
 * SQL text into Calcite's syntax tree. {@link QueryText} respells what people type as what Babel's
 * parser takes, and keeps the way back; {@link SyntaxErrors} says why a statement does not parse.
 *
 * <p>May depend on {@code sql.function}, {@code catalog}, {@code sqltext} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.sql.parse;

import org.jspecify.annotations.NullMarked;
