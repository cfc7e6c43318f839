/**
 * Name resolution for Pig Latin, and the errors for unknown names and mismatched types. Start at
 * {@link Scope}.
 */
@NullMarked
package dev.duroc.latin.bind.scope;

import org.jspecify.annotations.NullMarked;
