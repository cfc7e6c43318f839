/**
 * {@code duroc serve}: confined sessions over Avatica's protocol. Start at {@link Server}; {@link
 * AvaticaEndpoint} routes each request to its {@link ServerConnection}.
 */
@NullMarked
package dev.duroc.server;

import org.jspecify.annotations.NullMarked;
