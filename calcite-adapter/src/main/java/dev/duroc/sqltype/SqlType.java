package dev.duroc.sqltype;

import dev.duroc.value.SqlTimeZone;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One scalar type of SQL: its names, its modifiers, and how its values are parsed, printed and
 * assigned. Each is an enum constant that {@link SqlTypes} lists. Values are represented as {@code
 * PhysicalType} specifies.
 */
public interface SqlType extends Serializable {
  /** The precision of a type that was written without one. */
  int UNLIMITED = RelDataType.PRECISION_NOT_SPECIFIED;

  /** The names that SQL may use, in upper case. Generated DDL uses the first. */
  List<String> names();

  /** The name in messages: {@code text}, {@code integer}. */
  default String label() {
    return names().get(0).toLowerCase(Locale.ROOT);
  }

  /** The name in {@code information_schema}. */
  default String standardName() {
    return label();
  }

  /** Calcite's name for the type, which other types may share. */
  SqlTypeName typeName();

  /** Whether a Calcite type is this one, whatever its modifiers and nullability. */
  default boolean matches(RelDataType type) {
    return type.getSqlTypeName() == typeName();
  }

  /** Applies the numbers in parentheses after the name, or fails if they are not valid. */
  default DeclaredType withModifiers(List<Integer> modifiers) {
    DeclaredType.checkCount(this, modifiers, 0);
    return new DeclaredType(this, UNLIMITED, 0);
  }

  /** Creates Calcite's type, given a precision and scale from {@link #withModifiers}. */
  default RelDataType create(RelDataTypeFactory types, int precision, int scale) {
    return precision == UNLIMITED
        ? types.createSqlType(typeName())
        : types.createSqlType(typeName(), precision);
  }

  /** Parses a value as PostgreSQL does. Returns null if the text is not a valid value. */
  @Nullable Object parse(String text, SqlTimeZone zone);

  /** Tells the user how to write a value, after {@link #parse} has failed. */
  String syntaxHint();

  /** Formats a value as PostgreSQL does when it casts it to text. */
  default String format(Object value, SqlTimeZone zone) {
    return value.toString();
  }

  /** Rounds or cuts a value to a declared precision and scale. Returns null if it is too large. */
  default @Nullable Object fit(Object value, int precision, int scale) {
    return value;
  }

  /** Converts a value of a type other than text, for which a cast to this type exists. */
  default Object convert(Object value, SqlType from, SqlTimeZone zone) {
    return value;
  }

  /** Whether a column of this type accepts values of a type other than text without a cast. */
  default boolean isAssignableFrom(SqlType from) {
    return from == this;
  }
}
