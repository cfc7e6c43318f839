/**
 * One connection as Avatica's protocol sees it. {@link SessionMeta} answers from a session, for the
 * embedded driver and for the server alike; {@link RemoteMeta} passes each call to a server.
 *
 * <p>May depend on {@code session}, and on the packages that a session's results are made of.
 */
@NullMarked
package dev.duroc.jdbc.meta;

import org.jspecify.annotations.NullMarked;
