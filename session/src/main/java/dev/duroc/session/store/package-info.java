/**
 * Runs a script's STOREs as one batch, and commits each output atomically. Start at {@link
 * StoreBatch}.
 */
@NullMarked
package dev.duroc.session.store;

import org.jspecify.annotations.NullMarked;
