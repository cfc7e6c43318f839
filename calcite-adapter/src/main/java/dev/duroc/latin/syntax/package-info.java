/**
 * Pig Latin as it is written: sealed, immutable, positioned trees whose names are unresolved and
 * whose types are unchecked. Start at {@link Statement}. The parser builds them, and so does the
 * translator from SQL, with {@code Span.NOWHERE}. {@link Lexicon} says how names and text are
 * spelt.
 *
 * <p>May depend on {@code builtin} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.latin.syntax;

import org.jspecify.annotations.NullMarked;
