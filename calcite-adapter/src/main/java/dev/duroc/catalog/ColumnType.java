package dev.duroc.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.FieldParser;
import dev.duroc.algebra.RoutineContext;
import dev.duroc.sqltext.ValueReader;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, and the reader of its fields.
 *
 * @param precision the most characters or digits, or {@link #UNLIMITED}
 * @param inferred whether it was guessed from a sample, so that no value may change to fit it
 */
public record ColumnType(SqlTypeName name, int precision, int scale, boolean inferred)
    implements FieldParser {
  public static final int UNLIMITED = RelDataType.PRECISION_NOT_SPECIFIED;

  static ColumnType inferred(SqlTypeName name) {
    return new ColumnType(name, UNLIMITED, 0, true);
  }

  public RelDataType toType(RelDataTypeFactory types) {
    if (precision == UNLIMITED) {
      return types.createSqlType(name);
    }
    return name == SqlTypeName.DECIMAL
        ? DurocTypeSystem.decimal(types, precision - scale, scale)
        : types.createSqlType(name, precision);
  }

  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, RoutineContext context) {
    return parse(new String(bytes, from, to - from, UTF_8));
  }

  @Nullable Object parse(String field) {
    if (inferred && TypeInference.widen(name, TypeInference.of(field)) != name) {
      return null;
    }
    Object value = ValueReader.read(field, name);
    if (value == null || precision == UNLIMITED) {
      return value;
    }
    return value instanceof BigDecimal number
        ? ValueReader.fit(number, precision, scale)
        : fit(field);
  }

  /** As in PostgreSQL, only spaces may be cut off a text that is too long. */
  private @Nullable String fit(String text) {
    if (text.codePointCount(0, text.length()) <= precision) {
      return text;
    }
    int end = text.offsetByCodePoints(0, precision);
    return text.substring(end).isBlank() ? text.substring(0, end) : null;
  }

  @Override
  public String typeName() {
    if (inferred) {
      return name + " (inferred from the first rows)";
    }
    if (precision == UNLIMITED) {
      return name.getName();
    }
    return name + "(" + precision + (name == SqlTypeName.DECIMAL ? ", " + scale : "") + ")";
  }
}
