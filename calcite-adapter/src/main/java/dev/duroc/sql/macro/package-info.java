/**
 * Lowers a dialect's functions and operators to the default dialect's, by the macros in its table.
 * Start at {@link MacroExpander}.
 */
@NullMarked
package dev.duroc.sql.macro;

import org.jspecify.annotations.NullMarked;
