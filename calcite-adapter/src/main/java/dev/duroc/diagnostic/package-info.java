/**
 * Says where a mistake is, why it is one and how to fix it. Start at {@link Diagnostic}. {@link
 * Faults} makes one of whatever else is thrown.
 *
 * <p>Depends on no other part of Duroc.
 */
@NullMarked
package dev.duroc.diagnostic;

import org.jspecify.annotations.NullMarked;
