package dev.duroc.database.constraint;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.duroc.catalog.ColumnReferences;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.store.RowEncoder;
import dev.duroc.database.store.RowExpression;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.dialect.Collation;
import dev.duroc.sql.function.date.IntervalFunctions;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqltype.ArrayLiteralParser;
import dev.duroc.sqltype.JsonSqlType;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Interval;
import dev.duroc.value.Jsonb;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Gives the key of a row as a string, such that equal keys give equal strings. Compared by what it
 * extracts, so that a table has one index for a key, however many constraints need it.
 */
public final class KeyExtractor {
  private final TableDefinition table;
  private final List<Integer> positions;
  private final List<String> labels;
  private final boolean nullsDistinct;
  private final Function<@Nullable String[], @Nullable String @Nullable []> parts;
  private final String identity;

  private KeyExtractor(
      TableDefinition table,
      List<Integer> positions,
      List<String> labels,
      boolean nullsDistinct,
      String qualifier,
      Function<@Nullable String[], @Nullable String @Nullable []> parts) {
    this.table = table;
    this.positions = positions;
    this.labels = labels;
    this.nullsDistinct = nullsDistinct;
    this.parts = parts;
    this.identity = labels + " " + nullsDistinct + " " + qualifier;
  }

  /** The key that consists of some columns. */
  static KeyExtractor ofColumns(
      TableDefinition table, List<Integer> positions, boolean nullsDistinct) {
    return ofColumns(table, positions, collationsOf(table, positions), nullsDistinct);
  }

  /** This key of plain columns, with its text compared as that of the key that it refers to. */
  KeyExtractor comparedAs(KeyExtractor parent) {
    return ofColumns(table, positions, collationsOf(parent.table, parent.positions), nullsDistinct);
  }

  private static List<Collation> collationsOf(TableDefinition table, List<Integer> positions) {
    return positions.stream()
        .map(
            position ->
                requireNonNullElse(
                    table.columns().get(position).type().collation(), Collation.BINARY))
        .toList();
  }

  private static KeyExtractor ofColumns(
      TableDefinition table,
      List<Integer> positions,
      List<Collation> collations,
      boolean nullsDistinct) {
    List<Table.Column> columns = positions.stream().map(table.columns()::get).toList();
    return new KeyExtractor(
        table,
        positions,
        Lists.transform(columns, Table.Column::name),
        nullsDistinct,
        collations.toString(),
        row -> {
          @Nullable String[] fields = new String[columns.size()];
          for (int i = 0; i < fields.length; i++) {
            String field = canonical(columns.get(i).type(), row[columns.get(i).position()]);
            fields[i] = field == null ? null : collations.get(i).key(field);
          }
          return fields;
        });
  }

  /** The key of a primary key, a UNIQUE or a unique index. */
  static KeyExtractor of(TableSyntax.Key key, WriteTarget target, StatementContext context) {
    RowEncoder encoder = new RowEncoder(target.table(), context.clock());
    List<Integer> columns =
        encoder.positions(
            key.columns().stream().toList(), key.columns().size(), key.clause().span());
    if (key.isPlain()) {
      return ofColumns(target.table(), columns, key.nullsDistinct());
    }
    List<RowExpression> expressions =
        key.parts().stream().map(part -> RowExpression.of(part.text(), target, context)).toList();
    RowExpression predicate =
        key.predicate() == null ? null : RowExpression.is(true, key.predicate(), target, context);
    List<Integer> read =
        Lists.transform(ColumnReferences.columnsOf(key, target.table()), Table.Column::position);
    return new KeyExtractor(
        target.table(),
        read,
        key.parts().stream().map(part -> part.text().text()).toList(),
        key.nullsDistinct(),
        key.predicate() == null ? "" : key.predicate().text(),
        row -> {
          Tuple values = encoder.decode(row, read);
          return predicate != null && !predicate.holdsFor(values)
              ? null
              : expressions.stream()
                  .map(part -> canonical(part.evaluate(values), part.type()))
                  .toArray(String[]::new);
        });
  }

  /** The positions of the columns that the key is computed from. */
  public List<Integer> positions() {
    return positions;
  }

  /**
   * Returns null for a row that has no key: one that a partial index leaves out, or one with a
   * NULL, which equals nothing.
   */
  public @Nullable String keyOf(@Nullable String @Nullable [] row) {
    @Nullable String[] fields = row == null ? null : parts.apply(row);
    if (fields == null) {
      return null;
    }
    StringBuilder key = new StringBuilder();
    for (String field : fields) {
      if (field == null && nullsDistinct) {
        return null;
      }
      key.append(field == null ? -1 : field.length())
          .append(':')
          .append(Strings.nullToEmpty(field));
    }
    return key.toString();
  }

  /** Describes a row's key for a message, as in {@code id = `7`}. */
  String describe(@Nullable String[] row) {
    @Nullable String[] fields = requireNonNull(parts.apply(row));
    return IntStream.range(0, fields.length)
        .mapToObj(
            i -> {
              String written =
                  table
                      .column(labels.get(i))
                      .map(column -> row[column.position()])
                      .orElse(fields[i]);
              return labels.get(i)
                  + " = "
                  + (written == null ? "NULL" : WriteErrors.quote(written));
            })
        .collect(joining(" and "));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyExtractor key && identity.equals(key.identity);
  }

  @Override
  public int hashCode() {
    return identity.hashCode();
  }

  private static @Nullable String canonical(@Nullable Object value, RelDataType type) {
    RelDataType element = type.getComponentType();
    if (value == null) {
      return null;
    } else if (element != null) {
      return TypedValueFormatter.array(
          value, each -> requireNonNull(canonical(each, element)), /* ofArrays= */ false);
    }
    return spelling(value).orElseGet(() -> TypedValueFormatter.of(value, type));
  }

  /** The one spelling of a value that can equal another which prints differently. */
  private static Optional<String> spelling(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return Optional.of(number.stripTrailingZeros().toPlainString());
    } else if (value instanceof Interval interval) {
      return Optional.of(IntervalFunctions.justify(interval).toString());
    } else if (value instanceof Jsonb json) {
      return Optional.of(json.withoutTrailingZeros().toString());
    }
    return (value instanceof Double || value instanceof Float)
            && ((Number) value).doubleValue() == 0
        ? Optional.of("0")
        : Optional.empty();
  }

  /** Returns the one spelling of all the fields that equal this one. */
  private static @Nullable String canonical(ColumnType type, @Nullable String field) {
    ColumnType element = type.element();
    if (field == null) {
      return null;
    } else if (element != null) {
      Tuple texts = new Tuple(ArrayLiteralParser.parse(field).toArray());
      return TypedValueFormatter.array(
          texts, text -> requireNonNull(canonical(element, (String) text)), /* ofArrays= */ false);
    } else if (type.name() == SqlTypeName.DECIMAL) {
      return spelling(new BigDecimal(field)).orElseThrow();
    } else if (type.scalar() == TemporalType.INTERVAL
        || type.scalar() == JsonSqlType.JSONB
        || (field.equals("-0") && SqlTypeName.APPROX_TYPES.contains(type.name()))) {
      return spelling(type.parse(field)).orElse(field);
    }
    return field;
  }
}
