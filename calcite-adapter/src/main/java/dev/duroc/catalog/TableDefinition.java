package dev.duroc.catalog;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.text.StringEscapeUtils;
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

  /** Parses the columns and options that follow a table's name. */
  public static TableDefinition parse(SqlToken name, SqlTokenStream tokens) {
    return new CreateTableParser(name, tokens).definition();
  }

  /** Parses the literal that follows {@code FIELDS TERMINATED BY}. */
  public static char delimiter(SqlTokenStream tokens) {
    SqlToken literal =
        tokens.peek().type() == SqlToken.Type.QUOTED_NAME
            ? tokens.next()
            : tokens.expect(SqlToken.Type.STRING, "a delimiter in quotes");
    String written = literal.unquoted();
    String text =
        written.matches("\\\\(t|[0-7]{1,3}|u\\p{XDigit}{4})")
            ? StringEscapeUtils.unescapeJava(written)
            : written;
    if (text.length() != 1 || text.charAt(0) > Byte.MAX_VALUE || "\"\r\n".contains(text)) {
      throw CatalogErrors.badDelimiter(literal);
    }
    return text.charAt(0);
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
