/**
 * Avatica's {@code Meta} for one connection. {@link SessionMeta} answers from a session, in the
 * embedded driver and in the server; {@link RemoteMeta} forwards each call to a server.
 */
@NullMarked
package dev.duroc.jdbc.meta;

import org.jspecify.annotations.NullMarked;
