/**
 * {@code duroc serve}: confined sessions behind Avatica's protocol. Start at {@link Server}; {@link
 * Endpoint} takes each request to its {@link Client}.
 *
 * <p>May depend on {@code web}, {@code jdbc}, {@code session} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.server;

import org.jspecify.annotations.NullMarked;
