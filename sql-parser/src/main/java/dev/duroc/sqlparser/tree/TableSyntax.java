package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows the name in CREATE TABLE or ALTER TABLE.
 *
 * @param elements in order, with a column's constraints after the column
 * @param options without those that only tell another system how to store the rows
 */
public record TableSyntax(Span span, List<Element> elements, List<Option> options) {
  /** A column or a constraint. */
  public sealed interface Element {}

  /**
   * A column.
   *
   * @param otherTokens the tokens of its clauses that have no effect
   */
  public record Column(SqlToken name, TypeSyntax type, List<SqlToken> otherTokens)
      implements Element {}

  /** {@code NOT NULL} */
  public record NotNull(SqlToken column) implements Element {}

  /** {@code DEFAULT value}. The value is parsed when a row needs it. */
  public record ColumnDefault(SqlToken column, Span value) implements Element {}

  /**
   * AUTO_INCREMENT, IDENTITY or a default from a sequence.
   *
   * @param first the first number, if it is given
   * @param otherStep the position of a step other than 1, or of a negative start
   */
  public record Identity(SqlToken column, @Nullable Long first, @Nullable Span otherStep)
      implements Element {}

  /** {@code GENERATED ALWAYS AS (expression)} */
  public record Generated(SqlToken column) implements Element {}

  /** {@code PRIMARY KEY (column, ...)} or {@code UNIQUE (column, ...)} */
  public record Key(boolean primary, List<String> columns) implements Element {}

  /** {@code FOREIGN KEY (column, ...) REFERENCES table [(column, ...)]} */
  public record ForeignKey(List<String> columns, String table, List<String> referenced)
      implements Element {}

  /** A clause after the columns. Only a property and a WITH option have a key of their own. */
  public record Option(Kind kind, Text key, Text value) {
    /** The kind of an option. */
    public enum Kind {
      FIELD_DELIMITER,
      LINE_DELIMITER,
      LOCATION,
      /** An item of TBLPROPERTIES. */
      PROPERTY,
      /** An item of WITH. */
      WITH,
      FIRST_SERIAL,
      STORED_AS,
      UNKNOWN
    }
  }

  /** Some text without its quotes, and where it is. */
  public record Text(String value, Span span) {
    public static Text of(SqlToken token) {
      return new Text(token.unquoted(), token.span());
    }
  }
}
