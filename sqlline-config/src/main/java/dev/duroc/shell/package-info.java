/**
 * The shell: sqlline, taught where the statements of Pig Latin and Grunt end. Start at {@link
 * Shell}.
 *
 * <p>May depend on {@code jdbc}, {@code print}, {@code session}, {@code storage} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.shell;

import org.jspecify.annotations.NullMarked;
