/**
 * Executes INSERT, UPDATE, DELETE, MERGE and the other statements that write rows. Start at {@link
 * DmlExecutor}. Each statement becomes a query for the rows that it changes, and those go through a
 * {@link TableModification}, which checks and writes them.
 */
@NullMarked
package dev.duroc.database.dml;

import org.jspecify.annotations.NullMarked;
