/**
 * The stored form of managed tables ({@link TableFolder}), the {@link WriteLock} that serialises
 * writers, and the snapshot that a query reads ({@link SnapshotInputFiles}).
 */
@NullMarked
package dev.duroc.storage.table;

import org.jspecify.annotations.NullMarked;
