package dev.duroc.sqltype;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.value.SqlTimeZone;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Booleans, numbers and text, with their names in PostgreSQL, MySQL, Hive and Oracle. */
public enum BasicType implements SqlType {
  BOOLEAN(SqlTypeName.BOOLEAN, "BOOLEAN", "BOOL"),
  SMALLINT(SqlTypeName.SMALLINT, "SMALLINT", "INT2", "TINYINT", "SMALLSERIAL"),
  INTEGER(SqlTypeName.INTEGER, "INTEGER", "INT", "INT4", "MEDIUMINT", "SERIAL"),
  BIGINT(SqlTypeName.BIGINT, "BIGINT", "INT8", "BIGSERIAL", "SIGNED"),
  DECIMAL(SqlTypeName.DECIMAL, "DECIMAL", "NUMERIC", "DEC", "NUMBER"),
  REAL(SqlTypeName.REAL, "REAL", "FLOAT4"),
  DOUBLE(SqlTypeName.DOUBLE, "DOUBLE", "DOUBLE PRECISION", "FLOAT", "FLOAT8"),
  TEXT(
      SqlTypeName.VARCHAR,
      "TEXT",
      "VARCHAR",
      "STRING",
      "CHAR",
      "CHARACTER",
      "VARCHAR2",
      "NVARCHAR",
      "NCHAR",
      "BPCHAR",
      "CLOB",
      "MEDIUMTEXT",
      "LONGTEXT",
      "CHARACTER VARYING",
      "CHAR VARYING");

  private static final int REAL_BITS = 24;
  private static final int DOUBLE_BITS = 53;

  private final SqlTypeName typeName;
  private final ImmutableList<String> names;

  BasicType(SqlTypeName typeName, String... names) {
    this.typeName = typeName;
    this.names = ImmutableList.copyOf(names);
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public String standardName() {
    return this == DECIMAL ? "numeric" : this == DOUBLE ? "double precision" : label();
  }

  @Override
  public SqlTypeName typeName() {
    return typeName;
  }

  @Override
  public DeclaredType withModifiers(List<Integer> modifiers) {
    DeclaredType.checkCount(this, modifiers, this == DECIMAL ? 2 : this == BOOLEAN ? 0 : 1);
    if (modifiers.isEmpty()) {
      return new DeclaredType(this, UNLIMITED, 0);
    }
    int first = modifiers.get(0);
    if (modifiers.size() == 2 && first > 0 && (modifiers.get(1) < 0 || modifiers.get(1) > first)) {
      throw Diagnostic.unsupported("a scale that is negative or exceeds the precision")
          .fix("give a scale from 0 to " + first + ", or use ROUND")
          .toException();
    }
    return switch (this) {
      case TEXT ->
          new DeclaredType(this, DeclaredType.checkRange("length", first, 1, Integer.MAX_VALUE), 0);
      case DECIMAL ->
          new DeclaredType(
              this,
              DeclaredType.checkRange("precision", first, 1, Integer.MAX_VALUE),
              modifiers.size() == 1 ? 0 : modifiers.get(1));
      case DOUBLE -> {
        int bits = DeclaredType.checkRange("precision", first, 1, DOUBLE_BITS);
        yield new DeclaredType(bits <= REAL_BITS ? REAL : DOUBLE, UNLIMITED, 0);
      }
      // MySQL's display width, as in INT(11), does not affect values.
      default -> new DeclaredType(this, UNLIMITED, 0);
    };
  }

  @Override
  public RelDataType create(RelDataTypeFactory types, int precision, int scale) {
    return this == DECIMAL && precision != UNLIMITED
        ? DurocTypeSystem.decimal(types, precision - scale, scale)
        : SqlType.super.create(types, precision, scale);
  }

  @Override
  public @Nullable Object parse(String text, SqlTimeZone zone) {
    return switch (this) {
      case TEXT -> text;
      case BOOLEAN -> SqlValueParser.bool(text.strip());
      case SMALLINT, INTEGER, BIGINT -> SqlValueParser.integer(text.strip(), typeName);
      case DECIMAL -> SqlValueParser.decimal(text.strip());
      case REAL -> SqlValueParser.real(text.strip());
      case DOUBLE -> SqlValueParser.approximate(text.strip());
    };
  }

  @Override
  public String syntaxHint() {
    return switch (this) {
      case TEXT -> "write text in single quotes";
      case BOOLEAN -> "write TRUE or FALSE";
      case SMALLINT, INTEGER, BIGINT -> "it takes integers in its range; DECIMAL takes any number";
      case DECIMAL, REAL, DOUBLE -> "write a number as `1234.5`";
    };
  }

  @Override
  public String format(Object value, SqlTimeZone zone) {
    return switch (this) {
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case REAL -> SqlValueFormatter.approximate((Number) value, 6);
      case DOUBLE -> SqlValueFormatter.approximate((Number) value, 15);
      default -> value.toString();
    };
  }

  @Override
  public @Nullable Object fit(Object value, int precision, int scale) {
    if (precision == UNLIMITED) {
      return value;
    }
    return switch (this) {
      case TEXT -> SqlValueParser.fit((String) value, precision);
      case DECIMAL -> SqlValueParser.fit((BigDecimal) value, precision, scale);
      default -> value;
    };
  }

  /** MySQL and SQLite write booleans as 1 and 0, so the two are assignable to each other. */
  @Override
  public boolean isAssignableFrom(SqlType from) {
    boolean number = from instanceof BasicType && from != BOOLEAN && from != TEXT;
    return switch (this) {
      case TEXT -> true;
      case BOOLEAN -> from == BOOLEAN || (number && from != REAL && from != DOUBLE);
      case SMALLINT, INTEGER, BIGINT -> number || from == BOOLEAN;
      case DECIMAL, REAL, DOUBLE -> number;
    };
  }
}
