package dev.duroc.database;

import com.google.common.primitives.Ints;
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
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Encodes values as the fields of a table's rows: the text that its files will hold, or null. */
final class RowEncoder {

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

  /**
   * Fails unless values of this type can be assigned to the column. A string can be assigned to any
   * column, and a string column accepts any simple value.
   */
  void requireAssignable(int position, SqlType from) {
    Table.Column column = table.columns().get(position);
    if (from != BasicType.TEXT && !column.type().entry().isAssignableFrom(from)) {
      boolean number = SqlTypeName.NUMERIC_TYPES.contains(from.typeName());
      throw WriteErrors.wrongType(column, number ? "a number" : "a value of type " + from.label());
    }
  }

  /** Returns the entry for a type, or fails unless it is assignable to the column. */
  SqlType assignable(int position, RelDataType type) {
    SqlType from =
        SqlTypes.find(type)
            .orElseThrow(
                () ->
                    WriteErrors.wrongType(
                        table.columns().get(position), "a value of type " + TypeNames.of(type)));
    requireAssignable(position, from);
    return from;
  }

  /** Encodes a value whose type is {@linkplain #requireAssignable assignable} to the column. */
  @Nullable String encode(int position, @Nullable Object value, SqlType from) {
    if (value == null) {
      return null;
    }
    Table.Column column = table.columns().get(position);
    try {
      return field(column.type(), value, from);
    } catch (DurocException e) {
      throw e.withNote("it is the value for `" + table.name() + "." + column.name() + "`");
    }
  }

  private String field(ColumnType type, Object value, SqlType from) {
    SqlTimeZone zone = clock.zone();
    SqlType to = type.entry();
    if (to == BasicType.TEXT) {
      return fitToLength(from.format(value, zone), type.precision());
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
    SqlType[] sources = new SqlType[targets.length];
    for (int i = 0; i < targets.length; i++) {
      sources[i] = assignable(targets[i], types.get(i));
    }
    return values -> {
      @Nullable String[] row = new String[width()];
      for (int i = 0; i < targets.length; i++) {
        row[targets[i]] = encode(targets[i], values[i], sources[i]);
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
            .filter(
                column ->
                    column.position() < types.size()
                        && column.type().scalar() instanceof TemporalType
                        && column.type().precision() != ColumnType.UNLIMITED)
            .toList();
    return values -> {
      @Nullable String[] row = converter.apply(values);
      for (Table.Column column : rounded) {
        Object value = values[column.position()];
        row[column.position()] =
            value == null ? null : column.type().entry().format(value, SqlTimeZone.UTC);
      }
      return row;
    };
  }
}
