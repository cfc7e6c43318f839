/**
 * Executes DDL and DML. Start at {@link Database}.
 *
 * <p>Tables live in a {@link TableStore}: the data directory, or a private directory for temporary
 * tables. Every row is written through a {@link TableWriter}, and queries run through the {@link
 * StatementHost}.
 */
@NullMarked
package dev.duroc.database;

import org.jspecify.annotations.NullMarked;
