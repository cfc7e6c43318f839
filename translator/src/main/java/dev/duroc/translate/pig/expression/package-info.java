/**
 * Translates SQL expressions into Pig Latin, with guards where the two languages differ. Start at
 * {@link RexTranslator}; each family of functions has its own class.
 */
@NullMarked
package dev.duroc.translate.pig.expression;

import org.jspecify.annotations.NullMarked;
