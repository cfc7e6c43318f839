/**
 * Joins both front ends to a session's aliases, tables and files, and runs nothing. Start at {@link
 * Planner}.
 *
 * <p>Of the packages of {@code session}, may depend on {@code workspace} and {@code result}.
 */
@NullMarked
package dev.duroc.session.plan;

import org.jspecify.annotations.NullMarked;
