package dev.duroc.catalog;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Element;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A parsed CREATE TABLE statement.
 *
 * @param span the position of the table's name
 * @param body everything after the name
 * @param elements the syntax of its columns and constraints, from CREATE and from each ALTER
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
    List<NamedConstraint<?>> constraints,
    List<Element> elements,
    @Nullable Character delimiter,
    @Nullable String location,
    TableStorage storage,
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

  /** Stands in for the definition of a table that is not declared. */
  public static TableDefinition inferred(Table table) {
    return inferred(table, List.of());
  }

  public static TableDefinition inferred(Table table, List<String> partitionKeys) {
    List<Table.Column> columns = new ArrayList<>();
    for (Table.Column column : table.columns()) {
      columns.add(
          new Table.Column(column.name(), column.type(), true, columns.size(), column.span()));
    }
    return new TableDefinition(
        table.name(),
        Span.NOWHERE,
        Span.NOWHERE,
        columns,
        table.keys(),
        List.of(),
        List.of(),
        null,
        null,
        new TableStorage(null, partitionKeys),
        Map.of(),
        Map.of(),
        Set.of(),
        1,
        null,
        null);
  }

  public boolean isDeclared() {
    return !elements.isEmpty();
  }

  /** Returns this definition with no keys or CHECKs, for rows that are validated afterwards. */
  public TableDefinition withoutConstraints() {
    return new TableDefinition(
        name,
        span,
        body,
        columns,
        keys,
        List.of(),
        elements,
        delimiter,
        location,
        storage,
        properties,
        defaults,
        serials,
        firstSerial,
        unreadable,
        unwritable);
  }

  /** Returns this definition with another location. */
  public TableDefinition at(String path) {
    return new TableDefinition(
        name,
        span,
        body,
        columns,
        keys,
        constraints,
        elements,
        delimiter,
        path,
        storage,
        properties,
        defaults,
        serials,
        firstSerial,
        unreadable,
        unwritable);
  }

  /**
   * Returns this definition with only some of its columns, as a file that lacks the rest has them.
   */
  public TableDefinition withOnly(Predicate<Table.Column> kept) {
    List<Table.Column> some = new ArrayList<>();
    columns.stream()
        .filter(kept)
        .forEach(
            column ->
                some.add(
                    new Table.Column(
                        column.name(),
                        column.type(),
                        column.nullable(),
                        some.size(),
                        column.span())));
    return new TableDefinition(
        name,
        span,
        body,
        some,
        keys,
        constraints,
        elements,
        delimiter,
        location,
        storage,
        properties,
        defaults,
        serials,
        firstSerial,
        unreadable,
        unwritable);
  }

  /** The column that a name means, if there is one. */
  public Optional<Table.Column> column(String written) {
    return Identifiers.matching(written, columns, Table.Column::name).stream().findFirst();
  }

  public Optional<NamedConstraint<?>> constraint(String written) {
    return Identifiers.matching(written, constraints, NamedConstraint::name).stream().findFirst();
  }

  /** The constraints of one kind. */
  public <T extends TableSyntax.Constraint> List<NamedConstraint<T>> constraints(Class<T> kind) {
    return constraints.stream()
        .filter(each -> kind.isInstance(each.syntax()))
        .map(each -> new NamedConstraint<>(each.name(), kind.cast(each.syntax())))
        .toList();
  }

  /** The elements of one kind. */
  public <T extends Element> List<T> elements(Class<T> kind) {
    return elements.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Fails if Duroc cannot read the files as declared. */
  public void requireReadable() {
    requireSupportedClauses();
    for (Table.Column column : storage.format() == null ? columns : List.<Table.Column>of()) {
      if (column.type().nested() instanceof NestedColumnType) {
        throw Diagnostic.unsupported(
                "a table of text with a column of type " + column.type().dataType())
            .at(column.span())
            .fix("add `STORED AS PARQUET`, or make `" + column.name() + "` JSON or text")
            .toException();
      }
    }
  }

  public void requireSupportedClauses() {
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

  /**
   * The columns that an INSERT in a dialect gives its values to, or none if that is all in order.
   */
  public List<SqlToken> insertedColumns(List<SqlToken> listed, Dialect dialect) {
    return listed.isEmpty() && !serials.isEmpty() && dialect.has(Feature.INSERT_SKIPS_IDENTITY)
        ? elements(TableSyntax.Column.class).stream()
            .map(TableSyntax.Column::name)
            .filter(column -> !serials.contains(column.unquoted()))
            .toList()
        : listed;
  }

  /** Whether a value asks for a column's next number by MySQL's rule, which a dump turns off. */
  public boolean isZeroForSerial(String column, ValuesItem item) {
    Source source = item.span().source();
    return source.dialect().has(Feature.ZERO_IS_NEXT_SERIAL)
        && serials.contains(column)
        && item instanceof ValuesItem.Literal literal
        && String.valueOf(literal.value()).equals("0")
        && !source.text().contains("NO_AUTO_VALUE_ON_ZERO");
  }
}
