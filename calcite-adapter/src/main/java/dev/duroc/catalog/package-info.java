/**
 * Describes a directory of delimited files as SQL tables. Start at {@link Catalog}.
 *
 * <p>A table's columns come from {@code schema.sql} ({@link SchemaFile}, {@link DeclaredTables}) or
 * else from the first rows of its file ({@link Sample}, {@link InferredTables}).
 *
 * <p>May depend on {@code sqltext}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.catalog;

import org.jspecify.annotations.NullMarked;
