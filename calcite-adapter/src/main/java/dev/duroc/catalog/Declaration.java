package dev.duroc.catalog;

import dev.duroc.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a CREATE TABLE statement says.
 *
 * @param span where it gives the name
 * @param delimiter what {@code FIELDS TERMINATED BY} gives
 * @param location what {@code LOCATION} gives
 */
record Declaration(
    String name,
    Span span,
    List<Table.Column> columns,
    Table.Keys keys,
    @Nullable Character delimiter,
    @Nullable String location) {}
