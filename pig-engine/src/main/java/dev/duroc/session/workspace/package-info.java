/**
 * Where a session is and what it may do: its options, its settings and its directories. Start at
 * {@link Workspace}.
 *
 * <p>Depends on no other package of {@code session}.
 */
@NullMarked
package dev.duroc.session.workspace;

import org.jspecify.annotations.NullMarked;
