/**
 * Describes a directory of delimited files as SQL tables. Start at {@link Catalog}.
 *
 * <p>A table's columns come from {@code schema.sql} ({@link SchemaFile}, {@link Declaration}), from
 * what Pig stored ({@link StoredTables}) or else from its files ({@link DelimitedTables}, {@link
 * JsonTables}).
 *
 * <p>May depend on {@code builtin}, {@code records}, {@code sqltext}, {@code algebra} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.catalog;

import org.jspecify.annotations.NullMarked;
