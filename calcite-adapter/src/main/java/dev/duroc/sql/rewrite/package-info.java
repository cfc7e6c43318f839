/**
 * Desugars a syntax tree, before names are resolved, into the few forms that the validator and the
 * engine support. Start at {@link Desugarer}.
 */
@NullMarked
package dev.duroc.sql.rewrite;

import org.jspecify.annotations.NullMarked;
