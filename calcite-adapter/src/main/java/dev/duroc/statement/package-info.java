/**
 * Parses SQL's statements into {@link SqlStatement}s, and runs none. The queries inside them stay
 * text. Start at {@link StatementParser}; {@link Sketch} follows a script's definitions so that its
 * queries can be planned without any file.
 *
 * <p>May depend on {@code sql}, {@code catalog}, {@code sqltext}, {@code algebra} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.statement;

import org.jspecify.annotations.NullMarked;
