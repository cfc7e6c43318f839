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
 * What a CREATE TABLE statement says.
 *
 * @param span where it gives the name
 * @param body all that follows the name
 * @param delimiter what {@code FIELDS TERMINATED BY} gives
 * @param location what {@code LOCATION} gives
 * @param properties what {@code TBLPROPERTIES} gives, by key in lower case, in the order written
 * @param defaults the expression after DEFAULT, by the name of its column
 * @param serials the columns that number the rows which are given no value for them
 * @param firstSerial the lowest number that they give
 * @param unreadable the error for a clause about the table's files that Duroc cannot obey
 * @param unwritable the error for a column that Duroc cannot fill as it is declared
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
   * @param value the text between the quotes; a backslash in it is just a backslash
   */
  public record Property(String value, Span keySpan, Span valueSpan) {}

  /** Takes the columns and the options that follow a table's name. */
  public static TableDefinition parse(SqlToken name, SqlTokenStream tokens) {
    return new CreateTableParser(name, tokens).definition();
  }

  /** Takes the literal that follows {@code FIELDS TERMINATED BY}. */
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

  /** The same table, in other files. */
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

  /** Fails if Duroc would not read files as the declaration says. */
  public void requireReadable() {
    if (unreadable != null) {
      throw unreadable.toException();
    }
  }

  /** Fails if Duroc would not write rows as the declaration says. */
  public void requireWritable() {
    if (unwritable != null) {
      throw unwritable.toException();
    }
  }

  /** What stands between the fields of the rows that Duroc stores. */
  public char storedDelimiter() {
    return delimiter == null ? ',' : delimiter;
  }
}
