/**
 * Binds expressions: fields, constants, operators, calls and casts. Start at {@link
 * ExpressionBinder}.
 *
 * <p>May depend on {@code latin.bind.scope} and what it may.
 */
@NullMarked
package dev.duroc.latin.bind.expression;

import org.jspecify.annotations.NullMarked;
