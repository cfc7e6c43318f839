package dev.duroc.database.store;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.NestedColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.SqlClock;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Encodes values as the fields of a table's rows: the text that its files will hold, or null. */
public final class RowEncoder {

  /** Encodes the values of one type as fields of one column. */
  public interface FieldEncoder {
    @Nullable String encode(@Nullable Object value);
  }

  private final TableDefinition table;
  private final SqlClock clock;
  private final Map<String, Integer> positionsByName = new HashMap<>();
  private final List<Integer> inOrder;

  public RowEncoder(TableDefinition table, SqlClock clock) {
    this.table = table;
    this.clock = clock;
    this.inOrder = IntStream.range(0, width()).boxed().toList();
  }

  public int width() {
    return table.columns().size();
  }

  public int position(String name, Span span) {
    return positionsByName.computeIfAbsent(name, unused -> find(name, span));
  }

  private int find(String name, Span span) {
    List<Table.Column> found = Identifiers.matching(name, table.columns(), Table.Column::name);
    if (found.size() > 1) {
      throw Diagnostic.error(
              ErrorCode.AMBIGUOUS_FIELD, "`" + name + "` could mean more than one column")
          .at(span)
          .fix("write it in the case of the one that you mean")
          .toException();
    }
    return found.stream()
        .findFirst()
        .orElseThrow(() -> WriteErrors.unknownColumn(table, name, span))
        .position();
  }

  /**
   * The positions of the named columns, or of the first {@code count} columns if none are named.
   */
  public List<Integer> positions(List<SqlToken> names, int count, Span span) {
    if (names.isEmpty() ? count > width() : count != names.size()) {
      throw WriteErrors.wrongCount(table, names, count, span);
    } else if (names.isEmpty()) {
      return inOrder.subList(0, count);
    }
    List<Integer> positions = new ArrayList<>();
    for (SqlToken name : names) {
      int position = position(name.unquoted(), name.span());
      if (positions.contains(position)) {
        throw WriteErrors.duplicateColumn(name);
      }
      positions.add(position);
    }
    return positions;
  }

  /** Whether values of this type can be assigned to the column without being read as text. */
  public boolean isAssignable(int position, SqlType from) {
    SqlType to = table.columns().get(position).type().scalar();
    return to != null && to.isAssignableFrom(from);
  }

  /**
   * Fails unless values of this type can be assigned to the column. A string can be assigned to any
   * column, and a string column accepts any simple value.
   */
  public void requireAssignable(int position, SqlType from) {
    if (from != BasicType.TEXT && !isAssignable(position, from)) {
      boolean number = SqlTypeName.NUMERIC_TYPES.contains(from.typeName());
      throw WriteErrors.wrongType(
          table.columns().get(position), number ? "a number" : "a value of type " + from.label());
    }
  }

  /** Returns the encoder for values of a type, or fails unless it is assignable to the column. */
  public FieldEncoder assigner(int position, RelDataType type) {
    Table.Column column = table.columns().get(position);
    SqlType from = SqlTypes.find(type).orElse(null);
    ColumnType element = column.type().element();
    if (column.type().nested() instanceof NestedColumnType nested) {
      return new NestedValueEncoder(table, column, clock).between(DataType.of(type), nested.type());
    } else if (from != null) {
      requireAssignable(position, from);
      FieldConverter converter = converter(position, from);
      return value -> converter.convert(value, clock);
    } else if (element != null && type.getComponentType() != null) {
      return arrayAssigner(column, element, type.getComponentType());
    } else if (column.type().scalar() == BasicType.TEXT && SqlArrays.isPlainArray(type)) {
      return value ->
          value == null
              ? null
              : encode(position, TypedValueFormatter.of(value, type, clock.zone()), BasicType.TEXT);
    }
    throw WriteErrors.wrongType(column, "a value of type " + TypeNames.of(type));
  }

  /** A bag of one-field tuples is assigned as an array of those fields, as HCatLoader reads it. */
  private FieldEncoder arrayAssigner(Table.Column column, ColumnType to, RelDataType component) {
    boolean bag =
        component.getStructKind() == StructKind.PEEK_FIELDS_NO_EXPAND
            && component.getFieldCount() == 1;
    RelDataType source = bag ? component.getFieldList().get(0).getType() : component;
    SqlType from =
        SqlTypes.find(source)
            .filter(entry -> entry == BasicType.TEXT || to.entry().isAssignableFrom(entry))
            .orElseThrow(
                () -> WriteErrors.wrongType(column, "an array of " + TypeNames.of(source)));
    return value -> {
      if (value == null) {
        return null;
      } else if (TypedValueFormatter.isFromJsonFile(value)) {
        throw WriteErrors.wrongType(column, "an array of objects");
      }
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object each : SqlArrays.of(value)) {
        elements.add(
            bag && each instanceof Tuple row ? Iterables.getFirst(row.fields(), null) : each);
      }
      return converter(column.position(), from).convertElements(elements, clock);
    };
  }

  /** Encodes a value whose type is {@linkplain #requireAssignable assignable} to the column. */
  public @Nullable String encode(int position, @Nullable Object value, SqlType from) {
    return converter(position, from).convert(value, clock);
  }

  public FieldConverter converter(int position, SqlType from) {
    Table.Column column = table.columns().get(position);
    return new FieldConverter(
        table.name(), column.name(), column.type(), from, table.body().dialect());
  }

  /**
   * Returns a function that encodes rows of these types as fields at these positions. Extra values
   * are ignored.
   */
  public Function<@Nullable Object[], @Nullable String[]> converter(
      List<RelDataType> types, List<Integer> positions) {
    return converter(positions, i -> assigner(positions.get(i), types.get(i)));
  }

  private Function<@Nullable Object[], @Nullable String[]> converter(
      List<Integer> positions, IntFunction<FieldEncoder> encoderAt) {
    int[] targets = Ints.toArray(positions);
    FieldEncoder[] assigners = new FieldEncoder[targets.length];
    Arrays.setAll(assigners, encoderAt);
    return values -> {
      @Nullable String[] row = new String[width()];
      for (int i = 0; i < targets.length; i++) {
        row[targets[i]] = assigners[i].encode(values[i]);
      }
      return row;
    };
  }

  /**
   * Like {@link #converter}, for values that come from those very columns. Their times are already
   * stored, so they are not rounded again.
   */
  public Function<@Nullable Object[], @Nullable String[]> storedRowConverter(
      List<RelDataType> types, List<Integer> positions) {
    return converter(
        positions,
        i ->
            roundsTimes(table.columns().get(positions.get(i)).type())
                ? value -> value == null ? null : TypedValueFormatter.of(value, types.get(i))
                : assigner(positions.get(i), types.get(i)));
  }

  /** The positions of all the columns. */
  public List<Integer> allPositions() {
    return inOrder;
  }

  /** Returns the values of some fields, in a tuple that has a place for every column. */
  public Tuple decode(@Nullable String[] row, List<Integer> positions) {
    @Nullable Object[] values = new Object[width()];
    for (int position : positions) {
      String field = row[position];
      values[position] =
          field == null ? null : table.columns().get(position).type().parseStored(field);
    }
    return new Tuple(values);
  }

  private static boolean roundsTimes(ColumnType column) {
    ColumnType type = requireNonNullElse(column.element(), column);
    return type.scalar() instanceof TemporalType && type.precision() != ColumnType.UNLIMITED;
  }
}
