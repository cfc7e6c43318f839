package dev.duroc.database;

import com.google.common.primitives.Ints;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.cast.ScalarCast;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqltype.SqlValueFormatter;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Encodes values as the fields of a table's rows: the text that its files will hold, or null. */
final class RowEncoder {
  private static final int MILLISECONDS = 3;
  private static final int YEAR_DIGITS = 4;

  private final TableDefinition table;

  RowEncoder(TableDefinition table) {
    this.table = table;
  }

  int width() {
    return table.columns().size();
  }

  int position(String name, Span span) {
    return table.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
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
  void requireAssignable(int position, SqlTypeName from) {
    Table.Column column = table.columns().get(position);
    SqlTypeName to = column.type().name();
    boolean simple = TypeNames.find(from.getName()).isPresent();
    boolean assignable =
        from == SqlTypeName.NULL
            || SqlTypeName.CHAR_TYPES.contains(from)
            || (to == SqlTypeName.VARCHAR && (simple || SqlTypeName.INTERVAL_TYPES.contains(from)))
            || (simple && from.getFamily() == to.getFamily())
            || (from == SqlTypeName.TIMESTAMP && SqlTypeName.DATETIME_TYPES.contains(to))
            || (from == SqlTypeName.DATE && to == SqlTypeName.TIMESTAMP)
            // MySQL and SQLite write booleans as 1 and 0.
            || (from == SqlTypeName.BOOLEAN && SqlTypeName.INT_TYPES.contains(to))
            || (to == SqlTypeName.BOOLEAN && SqlTypeName.EXACT_TYPES.contains(from));
    if (!assignable) {
      throw WriteErrors.wrongType(column, from);
    }
  }

  /** Encodes a value whose type is {@linkplain #requireAssignable assignable} to the column. */
  @Nullable String encode(int position, @Nullable Object value, SqlTypeName from) {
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

  private static String field(ColumnType type, Object value, SqlTypeName from) {
    SqlTypeName to = type.name();
    if (to == SqlTypeName.VARCHAR) {
      return fitToLength(SqlValueFormatter.write(value, from), type.precision());
    }
    ScalarCast conversion =
        new ScalarCast(
            from, to, to == SqlTypeName.DECIMAL ? type.precision() : MILLISECONDS, type.scale());
    // Converting through a string makes a number other than 0 or 1 an invalid boolean.
    Object given = to == SqlTypeName.BOOLEAN ? SqlValueFormatter.write(value, from) : value;
    String field = SqlValueFormatter.write(SqlCasts.convert(conversion, given), to);
    boolean unusual =
        (to == SqlTypeName.DATE || to == SqlTypeName.TIMESTAMP)
            ? field.indexOf('-') != YEAR_DIGITS
            : field.length() > Byte.MAX_VALUE;
    if (unusual && SqlValueParser.read(field, to) == null) {
      throw WriteErrors.unreadable(field, to);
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
    SqlTypeName[] names =
        types.stream().map(RelDataType::getSqlTypeName).toArray(SqlTypeName[]::new);
    int[] targets = Ints.toArray(positions);
    for (int i = 0; i < targets.length; i++) {
      requireAssignable(targets[i], names[i]);
    }
    return values -> {
      @Nullable String[] row = new String[width()];
      for (int i = 0; i < targets.length; i++) {
        row[targets[i]] = encode(targets[i], values[i], names[i]);
      }
      return row;
    };
  }

  /** Like {@link #converter}, for rows whose leading values are the table's own columns. */
  Function<@Nullable Object[], @Nullable String[]> tableRowConverter(List<RelDataType> types) {
    return converter(types, IntStream.range(0, Math.min(width(), types.size())).boxed().toList());
  }
}
