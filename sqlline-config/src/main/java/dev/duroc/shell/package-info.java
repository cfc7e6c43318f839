/**
 * The shell: sqlline, extended to recognise the statements of Pig Latin and Grunt. Start at {@link
 * Shell}.
 */
@NullMarked
package dev.duroc.shell;

import org.jspecify.annotations.NullMarked;
