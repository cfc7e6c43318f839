/**
 * Executes CREATE, ALTER and DROP, as edits of {@code schema.sql} and of the tables' folders within
 * the transaction. Start at {@link DdlExecutor}.
 */
@NullMarked
package dev.duroc.database.ddl;

import org.jspecify.annotations.NullMarked;
