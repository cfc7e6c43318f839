/**
 * The {@code duroc} command: its flags, its subcommands and its exit statuses. Start at {@link
 * Main}.
 */
@NullMarked
package dev.duroc.cli;

import org.jspecify.annotations.NullMarked;
