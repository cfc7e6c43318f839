/**
 * Parses DDL, DML and SQL's other statements into {@link SqlStatement}s, whose queries remain text.
 * Start at {@link StatementParser}. {@link DryRunDirectory} tracks a script's definitions, so that
 * its queries can be planned without touching a file.
 */
@NullMarked
package dev.duroc.statement;

import org.jspecify.annotations.NullMarked;
