package dev.duroc.sqlparser.tree;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What follows the name in CREATE TABLE or ALTER TABLE.
 *
 * @param elements in order, with a column's constraints after the column
 * @param options without those that only tell another system how to store the rows
 */
public record TableSyntax(Span span, List<Element> elements, List<Option> options) {
  /** The names after each COLLATE, of the columns and of the table. */
  public List<Text> collations() {
    return Stream.concat(
            Streams.stream(Iterables.filter(elements, Column.class))
                .flatMap(column -> Stream.ofNullable(column.collation())),
            options.stream()
                .filter(option -> option.kind() == Option.Kind.COLLATION)
                .map(Option::value))
        .toList();
  }

  /** A column, or something that is declared about columns. */
  public sealed interface Element {
    Clause clause();
  }

  /** An element that says something about one column. */
  public sealed interface ColumnProperty extends Element {
    SqlToken column();
  }

  /** A key, a foreign key or a CHECK. */
  public sealed interface Constraint extends Element {
    Attributes attributes();

    @Override
    default Clause clause() {
      return attributes().clause();
    }
  }

  /** The text of an element, and where in its statement that stands. */
  public record Clause(Span span, Placement placement) {}

  /** Where an element stands. */
  public enum Placement {
    /** After a column's type. */
    INLINE,
    /** In a list of columns and constraints, or of ALTER's actions. */
    LISTED,
    /** It is a CREATE UNIQUE INDEX. */
    INDEX
  }

  /** When a constraint is checked. */
  public enum Timing {
    NOT_DEFERRABLE,
    INITIALLY_IMMEDIATE,
    INITIALLY_DEFERRED
  }

  /** What a foreign key does to the rows whose parent is deleted, or gets another key. */
  public enum ReferentialAction {
    NO_ACTION,
    RESTRICT,
    CASCADE,
    SET_NULL,
    SET_DEFAULT
  }

  /**
   * What every constraint may say about itself.
   *
   * @param validated whether the rows that exist when it is added must satisfy it
   * @param enforced false for one that only informs
   */
  public record Attributes(
      Clause clause, @Nullable SqlToken name, Timing timing, boolean validated, boolean enforced) {}

  /**
   * A column.
   *
   * @param otherTokens the tokens of its clauses that have no effect
   */
  public record Column(
      SqlToken name,
      TypeSyntax type,
      @Nullable Text collation,
      List<SqlToken> otherTokens,
      Clause clause)
      implements Element {}

  /** {@code NOT NULL} */
  public record NotNull(SqlToken column, Clause clause) implements ColumnProperty {}

  /** {@code DEFAULT value}. The value is parsed when a row needs it. */
  public record ColumnDefault(SqlToken column, Span value, Clause clause)
      implements ColumnProperty {}

  /**
   * AUTO_INCREMENT, IDENTITY or a default from a sequence.
   *
   * @param first the first number, if it is given
   * @param otherStep the position of a step other than 1, or of a negative start
   */
  public record Identity(
      SqlToken column, @Nullable Long first, @Nullable Span otherStep, Clause clause)
      implements ColumnProperty {}

  /** MySQL's {@code ON UPDATE value}, which the column takes when another in its row changes. */
  public record OnUpdate(SqlToken column, Span value, Clause clause) implements ColumnProperty {}

  /** {@code GENERATED ALWAYS AS (expression)} */
  public record Generated(SqlToken column, Clause clause) implements ColumnProperty {}

  /**
   * A column or, in an index, an expression.
   *
   * @param column null for an expression
   */
  public record KeyPart(@Nullable SqlToken column, Span text) {
    public static KeyPart of(SqlToken column) {
      return new KeyPart(column, column.span());
    }
  }

  /**
   * {@code PRIMARY KEY (column, ...)}, {@code UNIQUE (column, ...)} or a unique index.
   *
   * @param predicate the condition that a partial index's rows meet
   */
  public record Key(
      Attributes attributes,
      boolean primary,
      List<KeyPart> parts,
      @Nullable Span predicate,
      boolean nullsDistinct)
      implements Constraint {
    /** The parts that are columns. */
    public List<SqlToken> columns() {
      return parts.stream().flatMap(part -> Stream.ofNullable(part.column())).toList();
    }

    /** Whether it has only columns, and holds for all rows. */
    public boolean isPlain() {
      return predicate == null && columns().size() == parts.size();
    }
  }

  /**
   * {@code FOREIGN KEY (column, ...) REFERENCES table [(column, ...)]}
   *
   * @param unsupported a clause that Duroc cannot obey
   */
  public record ForeignKey(
      Attributes attributes,
      List<SqlToken> columns,
      TableName table,
      List<SqlToken> referenced,
      ReferentialAction onDelete,
      ReferentialAction onUpdate,
      boolean matchFull,
      @Nullable Span unsupported)
      implements Constraint {}

  /** {@code CHECK (condition)}. The condition is parsed when a row needs it. */
  public record Check(Attributes attributes, Span condition) implements Constraint {}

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
      /** A column of PARTITIONED BY. */
      PARTITION_KEY,
      COLLATION,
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
