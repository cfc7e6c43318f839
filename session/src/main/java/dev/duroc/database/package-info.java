/**
 * A session's tables and transactions. Start at {@link Database}.
 *
 * <p>{@link TransactionManager} decides when changes are committed or undone, and {@link
 * SnapshotProvider} what a query sees. Statements are executed in {@code ddl} and {@code dml},
 * which keep to the rules of {@code constraint} and write through {@code store}.
 */
@NullMarked
package dev.duroc.database;

import org.jspecify.annotations.NullMarked;
