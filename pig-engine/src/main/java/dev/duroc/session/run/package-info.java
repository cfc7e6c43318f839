/**
 * Keeps a session's {@link SessionState state}, and runs its plans. Start at {@link Runner}.
 *
 * <p>Of the packages of {@code session}, may depend on {@code workspace}, {@code result} and {@code
 * plan}.
 */
@NullMarked
package dev.duroc.session.run;

import org.jspecify.annotations.NullMarked;
