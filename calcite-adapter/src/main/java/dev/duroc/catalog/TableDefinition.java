package dev.duroc.catalog;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A parsed CREATE TABLE statement.
 *
 * @param span the position of the table's name
 * @param body everything after the name
 * @param delimiter the value of {@code FIELDS TERMINATED BY}
 * @param location the value of {@code LOCATION}
 * @param properties the {@code TBLPROPERTIES}, by lower-case key, in the order written
 * @param defaults the DEFAULT expressions, by column name
 * @param serials the auto-increment columns
 * @param firstSerial the lowest number that those columns generate
 * @param unreadable the error for an unsupported clause about the table's files
 * @param unwritable the error for a column that Duroc cannot fill as declared
 */
public record TableDefinition(
    String name,
    Span span,
    Span body,
    List<Table.Column> columns,
    Table.Keys keys,
    @Nullable Character delimiter,
    @Nullable String location,
    Map<String, Property> properties,
    Map<String, Span> defaults,
    Set<String> serials,
    long firstSerial,
    @Nullable Diagnostic unreadable,
    @Nullable Diagnostic unwritable) {

  /**
   * One {@code 'key' = 'value'} of TBLPROPERTIES.
   *
   * @param value the text between the quotes, in which a backslash is not an escape
   */
  public record Property(String value, Span keySpan, Span valueSpan) {}

  /** Resolves the columns and options that follow a table's name. */
  public static TableDefinition of(SqlToken name, TableSyntax table) {
    return new TableDefinitionBuilder(name, table).build();
  }

  /** Returns this definition with another location. */
  public TableDefinition at(String path) {
    return new TableDefinition(
        name,
        span,
        body,
        columns,
        keys,
        delimiter,
        path,
        properties,
        defaults,
        serials,
        firstSerial,
        unreadable,
        unwritable);
  }

  /** Fails if Duroc cannot read the files as declared. */
  public void requireReadable() {
    if (unreadable != null) {
      throw unreadable.toException();
    }
  }

  /** Fails if Duroc cannot write rows as declared. */
  public void requireWritable() {
    if (unwritable != null) {
      throw unwritable.toException();
    }
  }

  /** The field delimiter of the rows that Duroc stores. */
  public char storedDelimiter() {
    return delimiter == null ? ',' : delimiter;
  }
}
