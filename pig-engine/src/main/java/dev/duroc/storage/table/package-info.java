/**
 * The stored form of a managed table: its {@link TableFolder}, what writes its parts ({@link
 * PartWriter}, {@link PartEditor}), and the {@link Snapshot} of it that a query reads.
 */
@NullMarked
package dev.duroc.storage.table;

import org.jspecify.annotations.NullMarked;
