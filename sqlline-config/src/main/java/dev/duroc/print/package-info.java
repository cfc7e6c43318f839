/**
 * Shows results and diagnostics, for the command line and the shell alike. Start at {@link
 * Printer}.
 *
 * <p>May depend on {@code session}, {@code value}, {@code runtime} for its progress, and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.print;

import org.jspecify.annotations.NullMarked;
