/**
 * Grunt's commands for files and programs, and the arguments of those that call a script. Start at
 * {@link FileCommand}.
 *
 * <p>Of the packages of {@code session}, may depend on {@code workspace} and {@code result}.
 */
@NullMarked
package dev.duroc.session.grunt;

import org.jspecify.annotations.NullMarked;
