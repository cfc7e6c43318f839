/**
 * Works out what DDL would define. {@link DryRunDirectory} tracks a script's definitions, so that
 * its queries can be planned without touching a file. {@link TableReference} finds what a view
 * depends on.
 */
@NullMarked
package dev.duroc.statement;

import org.jspecify.annotations.NullMarked;
