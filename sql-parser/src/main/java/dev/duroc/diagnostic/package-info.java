/**
 * Errors and warnings, each with a position, a cause and a fix. Start at {@link Diagnostic}. {@link
 * Exceptions} converts any other exception into one.
 */
@NullMarked
package dev.duroc.diagnostic;

import org.jspecify.annotations.NullMarked;
