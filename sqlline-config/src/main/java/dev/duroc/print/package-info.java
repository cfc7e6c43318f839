/**
 * Prints results and diagnostics, for the command line and the shell. Start at {@link
 * ResultPrinter}.
 */
@NullMarked
package dev.duroc.print;

import org.jspecify.annotations.NullMarked;
