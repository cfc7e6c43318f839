package dev.duroc.catalog;

import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a CREATE TABLE statement says.
 *
 * @param span where it gives the name
 * @param delimiter what {@code FIELDS TERMINATED BY} gives
 * @param location what {@code LOCATION} gives
 * @param properties what {@code TBLPROPERTIES} gives, by key in lower case, in the order written
 */
record Declaration(
    String name,
    Span span,
    List<Table.Column> columns,
    Table.Keys keys,
    @Nullable Character delimiter,
    @Nullable String location,
    Map<String, Property> properties) {

  /**
   * One {@code 'key' = 'value'} of TBLPROPERTIES.
   *
   * @param value the text between the quotes; a backslash in it is just a backslash
   */
  record Property(String value, Span keySpan, Span valueSpan) {}
}
