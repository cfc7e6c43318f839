/**
 * Describes a directory of delimited files as SQL tables. Start at {@link Catalog}.
 *
 * <p>A table's columns come from {@code schema.sql} ({@link SchemaFile}, {@link TableDefinition}),
 * from a {@code .pig_schema} file ({@link PigSchemaTableFactory}), or else from the data ({@link
 * CsvTableFactory}, {@link JsonTableFactory}).
 */
@NullMarked
package dev.duroc.catalog;

import org.jspecify.annotations.NullMarked;
