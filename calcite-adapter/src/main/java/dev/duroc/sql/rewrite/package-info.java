/**
 * Rewrites a syntax tree, before any name is resolved, into the few forms that the validator and
 * the engine know. Start at {@link Desugaring}.
 *
 * <p>May depend on {@code sql.parse}, {@code sql.function} and what they may.
 */
@NullMarked
package dev.duroc.sql.rewrite;

import org.jspecify.annotations.NullMarked;
