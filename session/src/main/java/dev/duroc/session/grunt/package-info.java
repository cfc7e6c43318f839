/**
 * Grunt's commands for files and programs, and the arguments of {@code run} and {@code exec}. Start
 * at {@link FileCommand}.
 */
@NullMarked
package dev.duroc.session.grunt;

import org.jspecify.annotations.NullMarked;
