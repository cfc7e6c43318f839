/**
 * The {@code duroc} command: its flags, its subcommands and its exit statuses. Start at {@link
 * Main}.
 *
 * <p>May depend on {@code shell}, {@code print}, {@code session} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.cli;

import org.jspecify.annotations.NullMarked;
