package dev.duroc.database;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Declaration;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.cast.Casts;
import dev.duroc.sql.function.cast.Conversion;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.TypeNames;
import dev.duroc.sqltext.ValueReader;
import dev.duroc.sqltext.ValueWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Turns values into the fields of a table's rows: text, as its files will hold it, or null. */
final class Fields {
  private static final int MILLISECONDS = 3;
  private static final int YEAR_DIGITS = 4;

  private final Declaration table;

  Fields(Declaration table) {
    this.table = table;
  }

  int width() {
    return table.columns().size();
  }

  int position(String name, Span mention) {
    return table.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> WriteErrors.unknownColumn(table, name, mention))
        .position();
  }

  /** The columns that a statement names, or with no names the first {@code count} columns. */
  List<Integer> positions(List<Token> names, int count, Span mention) {
    if (names.isEmpty() ? count > width() : count != names.size()) {
      throw WriteErrors.wrongCount(table, names, count, mention);
    } else if (names.isEmpty()) {
      return IntStream.range(0, count).boxed().toList();
    }
    List<Integer> positions = new ArrayList<>();
    for (Token name : names) {
      int position = position(name.unquoted(), name.span());
      if (positions.contains(position)) {
        throw WriteErrors.givenTwice(name);
      }
      positions.add(position);
    }
    return positions;
  }

  /** Fails unless a column takes values of this type. Text may hold any value, and be any. */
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
            // MySQL and SQLite write truth as 1 and 0.
            || (from == SqlTypeName.BOOLEAN && SqlTypeName.INT_TYPES.contains(to))
            || (to == SqlTypeName.BOOLEAN && SqlTypeName.EXACT_TYPES.contains(from));
    if (!assignable) {
      throw WriteErrors.wrongType(column, from);
    }
  }

  /** The field for a value of a type that the column {@linkplain #requireAssignable takes}. */
  @Nullable String of(int position, @Nullable Object value, SqlTypeName from) {
    if (value == null) {
      return null;
    }
    Table.Column column = table.columns().get(position);
    try {
      return field(column.type(), value, from);
    } catch (DurocException e) {
      throw e.noting("it is the value for `" + table.name() + "." + column.name() + "`");
    }
  }

  private static String field(ColumnType type, Object value, SqlTypeName from) {
    SqlTypeName to = type.name();
    if (to == SqlTypeName.VARCHAR) {
      return fitted(ValueWriter.write(value, from), type.precision());
    }
    Conversion conversion =
        new Conversion(
            from, to, to == SqlTypeName.DECIMAL ? type.precision() : MILLISECONDS, type.scale());
    // As text, a number that is neither 0 nor 1 is refused as a truth value.
    Object given = to == SqlTypeName.BOOLEAN ? ValueWriter.write(value, from) : value;
    String field = ValueWriter.write(Casts.convert(conversion, given), to);
    boolean unusual =
        (to == SqlTypeName.DATE || to == SqlTypeName.TIMESTAMP)
            ? field.indexOf('-') != YEAR_DIGITS
            : field.length() > Byte.MAX_VALUE;
    if (unusual && ValueReader.read(field, to) == null) {
      throw WriteErrors.unreadable(field, to);
    }
    return field;
  }

  /** As in PostgreSQL, only spaces may be cut off a text that is too long. */
  private static String fitted(String text, int longest) {
    if (longest == ColumnType.UNLIMITED || text.codePointCount(0, text.length()) <= longest) {
      return text;
    }
    int end = text.offsetByCodePoints(0, longest);
    if (!CharMatcher.is(' ').matchesAllOf(text.substring(end))) {
      throw WriteErrors.tooLong(text, longest);
    }
    return text.substring(0, end);
  }

  /** What turns rows of these types into fields at these positions. Further values are left out. */
  Function<@Nullable Object[], @Nullable String[]> from(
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
        row[targets[i]] = of(targets[i], values[i], names[i]);
      }
      return row;
    };
  }

  /** The same for rows that start with those of the table. */
  Function<@Nullable Object[], @Nullable String[]> fromOwn(List<RelDataType> types) {
    return from(types, IntStream.range(0, Math.min(width(), types.size())).boxed().toList());
  }
}
