package dev.duroc.database.store;

import static java.util.Objects.requireNonNull;

import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.NestedColumnType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.function.cast.ScalarCast;
import dev.duroc.sqltype.ArrayLiteralParser;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Converts values of one type to the fields of one column, as SQL's assignment does. */
public record FieldConverter(
    String table, String column, ColumnType type, SqlType from, Dialect dialect)
    implements Serializable {
  public @Nullable String convert(@Nullable Object value, SqlClock clock) {
    if (value == null) {
      return null;
    }
    if (type.nested() instanceof NestedColumnType) {
      throw inColumn(
          Diagnostic.error(ErrorCode.TYPE_MISMATCH, "a string is not a value of " + type.dataType())
              .fix("build the value with ROW or ARRAY")
              .toException());
    }
    ColumnType element = type.element();
    try {
      return element == null
          ? field(type, whole(value), from, clock)
          : array(
              element,
              ArrayLiteralParser.parse(from.format(value, clock.zone())),
              BasicType.TEXT,
              clock);
    } catch (DurocException e) {
      throw inColumn(e);
    }
  }

  /** Converts the elements of an array, which have this converter's type, for an array column. */
  String convertElements(List<@Nullable Object> values, SqlClock clock) {
    try {
      return array(requireNonNull(type.element()), values, from, clock);
    } catch (DurocException e) {
      throw inColumn(e);
    }
  }

  /** Applies the rule of the table's dialect for a fraction that goes to a column of integers. */
  private Object whole(Object value) {
    if (dialect.isDefault()
        || !SqlTypeName.INT_TYPES.contains(type.name())
        || !(value instanceof Number number)
        || number.doubleValue() == Math.rint(number.doubleValue())) {
      return value;
    } else if (dialect.has(Feature.TYPE_AFFINITY)) {
      throw Diagnostic.unsupported("a fraction in a column of integers")
          .because(dialect + " would keep it as it is")
          .fix("declare the column REAL, or ROUND the value")
          .toException();
    } else if (!dialect.has(Feature.TRUNCATING_ASSIGNMENT)) {
      return value;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.setScale(0, RoundingMode.DOWN);
    }
    return value instanceof Float
        ? (Object) (float) number.longValue()
        : (Object) (double) number.longValue();
  }

  private DurocException inColumn(DurocException error) {
    return error.withNote("it is the value for `" + table + "." + column + "`");
  }

  private static String array(
      ColumnType element, List<? extends @Nullable Object> values, SqlType from, SqlClock clock) {
    boolean bool = element.scalar() == BasicType.BOOLEAN;
    @Nullable Object[] fields = new Object[values.size()];
    for (int i = 0; i < fields.length; i++) {
      Object value = values.get(i);
      String field = value == null ? null : field(element, value, from, clock);
      fields[i] = bool && field != null ? Boolean.valueOf(field) : field;
    }
    return TypedValueFormatter.array(new Tuple(fields), Object::toString, /* ofArrays= */ false);
  }

  private static String field(ColumnType type, Object value, SqlType from, SqlClock clock) {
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
}
