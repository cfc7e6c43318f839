/**
 * The interfaces of a {@link Catalog}, and a directory of delimited files as one. Start at {@link
 * DirectoryCatalog}.
 *
 * <p>A table's columns come from {@code schema.sql} ({@link SchemaFile}, {@link TableDefinition}),
 * from a {@code .pig_schema} file ({@link PigSchemaTableFactory}), or else from the data ({@link
 * CsvTableFactory}, {@link JsonTableFactory}).
 */
@NullMarked
package dev.duroc.catalog;

import org.jspecify.annotations.NullMarked;
