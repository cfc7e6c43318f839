/**
 * Binds expressions: fields, constants, operators, calls and casts. Start at {@link
 * ExpressionBinder}.
 */
@NullMarked
package dev.duroc.latin.bind.expression;

import org.jspecify.annotations.NullMarked;
