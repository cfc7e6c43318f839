package dev.duroc.database;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.cast.ScalarCast;
import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqltype.ArrayLiteralParser;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Encodes values as the fields of a table's rows: the text that its files will hold, or null. */
final class RowEncoder {

  /** Encodes the values of one type as fields of one column. */
  interface FieldEncoder {
    @Nullable String encode(@Nullable Object value);
  }

  private final TableDefinition table;
  private final SqlClock clock;

  RowEncoder(TableDefinition table, SqlClock clock) {
    this.table = table;
    this.clock = clock;
  }

  int width() {
    return table.columns().size();
  }

  int position(String name, Span span) {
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
  List<Integer> positions(List<SqlToken> names, int count, Span span) {
    if (names.isEmpty() ? count > width() : count != names.size()) {
      throw WriteErrors.wrongCount(table, names, count, span);
    } else if (names.isEmpty()) {
      return IntStream.range(0, count).boxed().toList();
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
  boolean isAssignable(int position, SqlType from) {
    SqlType to = table.columns().get(position).type().scalar();
    return to != null && to.isAssignableFrom(from);
  }

  /**
   * Fails unless values of this type can be assigned to the column. A string can be assigned to any
   * column, and a string column accepts any simple value.
   */
  void requireAssignable(int position, SqlType from) {
    if (from != BasicType.TEXT && !isAssignable(position, from)) {
      boolean number = SqlTypeName.NUMERIC_TYPES.contains(from.typeName());
      throw WriteErrors.wrongType(
          table.columns().get(position), number ? "a number" : "a value of type " + from.label());
    }
  }

  /** Returns the encoder for values of a type, or fails unless it is assignable to the column. */
  FieldEncoder assigner(int position, RelDataType type) {
    Table.Column column = table.columns().get(position);
    SqlType from = SqlTypes.find(type).orElse(null);
    ColumnType element = column.type().element();
    if (from != null) {
      requireAssignable(position, from);
      return value -> encode(position, value, from);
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
      try {
        return arrayField(to, elements, from);
      } catch (DurocException e) {
        throw inColumn(e, column);
      }
    };
  }

  /** Encodes a value whose type is {@linkplain #requireAssignable assignable} to the column. */
  @Nullable String encode(int position, @Nullable Object value, SqlType from) {
    if (value == null) {
      return null;
    }
    Table.Column column = table.columns().get(position);
    ColumnType element = column.type().element();
    try {
      return element == null
          ? field(column.type(), value, from)
          : arrayField(
              element, ArrayLiteralParser.parse(from.format(value, clock.zone())), BasicType.TEXT);
    } catch (DurocException e) {
      throw inColumn(e, column);
    }
  }

  private DurocException inColumn(DurocException error, Table.Column column) {
    return error.withNote("it is the value for `" + table.name() + "." + column.name() + "`");
  }

  private String arrayField(
      ColumnType element, List<? extends @Nullable Object> values, SqlType from) {
    boolean bool = element.scalar() == BasicType.BOOLEAN;
    @Nullable Object[] fields = new Object[values.size()];
    for (int i = 0; i < fields.length; i++) {
      Object value = values.get(i);
      String field = value == null ? null : field(element, value, from);
      fields[i] = bool && field != null ? Boolean.valueOf(field) : field;
    }
    return TypedValueFormatter.array(new Tuple(fields), Object::toString, /* ofArrays= */ false);
  }

  private String field(ColumnType type, Object value, SqlType from) {
    SqlTimeZone zone = clock.zone();
    SqlType to = type.entry();
    if (to == BasicType.TEXT) {
      return fitToLength(type.unpadded(from.format(value, zone)), type.precision());
    }
    // Converting through a string makes a number other than 0 or 1 an invalid boolean.
    boolean asText = to == BasicType.BOOLEAN;
    ScalarCast conversion =
        new ScalarCast(asText ? BasicType.TEXT : from, to, type.precision(), type.scale());
    // Instants are stored in UTC, so that equal keys have equal fields.
    String field =
        to.format(
            conversion.apply(asText ? from.format(value, zone) : value, clock), SqlTimeZone.UTC);
    if (field.length() > Byte.MAX_VALUE && to.parse(field, zone) == null) {
      throw WriteErrors.unreadable(field, to.typeName());
    }
    return field;
  }

  private static String fitToLength(String text, int length) {
    String fitted = length == ColumnType.UNLIMITED ? text : SqlValueParser.fit(text, length);
    if (fitted == null) {
      throw WriteErrors.tooLong(text, length);
    }
    return fitted;
  }

  /**
   * Returns a function that encodes rows of these types as fields at these positions. Extra values
   * are ignored.
   */
  Function<@Nullable Object[], @Nullable String[]> converter(
      List<RelDataType> types, List<Integer> positions) {
    int[] targets = Ints.toArray(positions);
    FieldEncoder[] assigners = new FieldEncoder[targets.length];
    for (int i = 0; i < targets.length; i++) {
      assigners[i] = assigner(targets[i], types.get(i));
    }
    return values -> {
      @Nullable String[] row = new String[width()];
      for (int i = 0; i < targets.length; i++) {
        row[targets[i]] = assigners[i].encode(values[i]);
      }
      return row;
    };
  }

  /**
   * Like {@link #converter}, for rows whose leading values are the table's own columns. Their times
   * are already stored, so they are not rounded again.
   */
  Function<@Nullable Object[], @Nullable String[]> tableRowConverter(List<RelDataType> types) {
    Function<@Nullable Object[], @Nullable String[]> converter =
        converter(types, IntStream.range(0, Math.min(width(), types.size())).boxed().toList());
    List<Table.Column> rounded =
        table.columns().stream()
            .filter(column -> column.position() < types.size() && roundsTimes(column.type()))
            .toList();
    return values -> {
      @Nullable String[] row = converter.apply(values);
      for (Table.Column column : rounded) {
        Object value = values[column.position()];
        row[column.position()] =
            value == null ? null : TypedValueFormatter.of(value, types.get(column.position()));
      }
      return row;
    };
  }

  private static boolean roundsTimes(ColumnType column) {
    ColumnType type = requireNonNullElse(column.element(), column);
    return type.scalar() instanceof TemporalType && type.precision() != ColumnType.UNLIMITED;
  }
}
