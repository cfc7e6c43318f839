package dev.duroc.catalog;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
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
 */
public record Declaration(
    String name,
    Span span,
    Span body,
    List<Table.Column> columns,
    Table.Keys keys,
    @Nullable Character delimiter,
    @Nullable String location,
    Map<String, Property> properties,
    Map<String, Span> defaults,
    Set<String> serials) {

  /**
   * One {@code 'key' = 'value'} of TBLPROPERTIES.
   *
   * @param value the text between the quotes; a backslash in it is just a backslash
   */
  public record Property(String value, Span keySpan, Span valueSpan) {}

  /** Takes the columns and the options that follow a table's name. */
  public static Declaration parse(Token name, Tokens tokens) {
    return new CreateTable(name, tokens).declaration();
  }

  /** Takes the literal that follows {@code FIELDS TERMINATED BY}. */
  public static char delimiter(Tokens tokens) {
    Token literal =
        tokens.peek().type() == Token.Type.QUOTED_NAME
            ? tokens.next()
            : tokens.expect(Token.Type.STRING, "a delimiter in quotes");
    String written = literal.unquoted();
    String text =
        written.matches("\\\\(t|[0-7]{1,3}|u\\p{XDigit}{4})")
            ? StringEscapeUtils.unescapeJava(written)
            : written;
    if (text.length() != 1 || text.charAt(0) > Byte.MAX_VALUE || "\"\r\n".contains(text)) {
      throw TableErrors.badDelimiter(literal);
    }
    return text.charAt(0);
  }

  /** The same table, in other files. */
  public Declaration at(String path) {
    return new Declaration(
        name, span, body, columns, keys, delimiter, path, properties, defaults, serials);
  }

  /** What stands between the fields of the rows that Duroc stores. */
  public char storedDelimiter() {
    return delimiter == null ? ',' : delimiter;
  }
}
