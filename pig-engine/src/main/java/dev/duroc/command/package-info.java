/** Runs external programs, for {@code sh}, backticks and STREAM. */
@NullMarked
package dev.duroc.command;

import org.jspecify.annotations.NullMarked;
