/**
 * Runs a script's STOREs together, and publishes each whole or not at all. Start at {@link
 * StoreBatch}.
 *
 * <p>Of the packages of {@code session}, may depend on {@code workspace} and {@code run}.
 */
@NullMarked
package dev.duroc.session.store;

import org.jspecify.annotations.NullMarked;
