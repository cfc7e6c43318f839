package dev.duroc.jdbc;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Primitives;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqltype.TypeNames;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import org.apache.calcite.avatica.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Gives a parameter the SQL type that pgjdbc would. Strings, and the dates and times of {@code
 * java.sql}, have none, so the statement infers it.
 */
final class ParameterTypes {
  private static final ImmutableMap<Class<?>, String> BY_CLASS =
      ImmutableMap.<Class<?>, String>builder()
          .put(Boolean.class, "BOOLEAN")
          .put(Byte.class, "SMALLINT")
          .put(Short.class, "SMALLINT")
          .put(Integer.class, "INTEGER")
          .put(Long.class, "BIGINT")
          .put(BigInteger.class, "DECIMAL")
          .put(BigDecimal.class, "DECIMAL")
          .put(Float.class, "REAL")
          .put(Double.class, "DOUBLE")
          .put(byte[].class, "BYTEA")
          .put(UUID.class, "UUID")
          .put(LocalDate.class, "DATE")
          .put(LocalTime.class, "TIME")
          .put(LocalDateTime.class, "TIMESTAMP")
          .put(OffsetDateTime.class, "TIMESTAMPTZ")
          .buildOrThrow();

  private ParameterTypes() {}

  /** Binds a value with the type of its class. A value that is already bound is kept. */
  static ParameterValue bind(@Nullable Object value) throws SQLException {
    if (value == null) {
      return ParameterValue.untyped(null);
    }
    return value instanceof ParameterValue bound
        ? bound
        : new ParameterValue(ParameterText.of(value), typeOf(value));
  }

  /** A NULL of one of JDBC's {@link Types}, or else of the type with the given name. */
  static ParameterValue nullOf(int type, @Nullable String typeName) {
    Class<?> target = classOf(type);
    if (target != null && target != LocalTime.class && target != LocalDateTime.class) {
      return new ParameterValue(null, BY_CLASS.get(target));
    }
    return new ParameterValue(null, type == Types.OTHER ? known(typeName) : null);
  }

  /** Converts a value for {@code setObject} with one of JDBC's {@link Types}. */
  static Object convert(@Nullable Object value, int type) throws SQLException {
    if (value == null) {
      return nullOf(type, null);
    }
    Class<?> target = classOf(type);
    if (target == null) {
      return switch (type) {
        case Types.CHAR,
            Types.VARCHAR,
            Types.LONGVARCHAR,
            Types.NCHAR,
            Types.NVARCHAR,
            Types.LONGNVARCHAR,
            Types.CLOB,
            Types.NCLOB ->
            ParameterText.of(value);
        default -> value;
      };
    } else if (target.isInstance(value) || target == byte[].class) {
      return value;
    } else if (!Temporal.class.isAssignableFrom(target) || value instanceof Temporal) {
      return convert(value, target);
    }
    // Text and JDBC's own classes stay untyped, so that a TIMESTAMPTZ can still take their offset.
    String text = ParameterText.of(value);
    return target == LocalDateTime.class ? text : ParameterText.of(convert(text, target));
  }

  private static Object convert(Object value, Class<?> target) throws SQLException {
    return ValueConversions.convert(
        value,
        ColumnMetaData.scalar(
            Types.JAVA_OBJECT, value.getClass().getSimpleName(), ColumnMetaData.Rep.OBJECT),
        target,
        TimeZone.getDefault());
  }

  private static @Nullable Class<?> classOf(int type) {
    return switch (type) {
      case Types.BOOLEAN, Types.BIT -> Boolean.class;
      case Types.TINYINT, Types.SMALLINT -> Short.class;
      case Types.INTEGER -> Integer.class;
      case Types.BIGINT -> Long.class;
      case Types.DECIMAL, Types.NUMERIC -> BigDecimal.class;
      case Types.REAL -> Float.class;
      case Types.FLOAT, Types.DOUBLE -> Double.class;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> byte[].class;
      case Types.DATE -> LocalDate.class;
      case Types.TIME -> LocalTime.class;
      case Types.TIMESTAMP -> LocalDateTime.class;
      default -> null;
    };
  }

  private static @Nullable String typeOf(Object value) throws SQLException {
    Class<?> component = value.getClass().getComponentType();
    String element;
    if (value instanceof Array array) {
      element = known(array.getBaseTypeName());
    } else if (value instanceof InputStream || value instanceof Blob) {
      return BY_CLASS.get(byte[].class);
    } else if (component == null || component == byte.class) {
      return BY_CLASS.get(value.getClass());
    } else {
      element = component == String.class ? "TEXT" : BY_CLASS.get(Primitives.wrap(component));
    }
    return element == null ? null : element + "[]";
  }

  /** The name of a type if Duroc has it. The statement infers any other. */
  private static @Nullable String known(@Nullable String name) {
    return name != null && TypeNames.find(name).isPresent() ? name.toUpperCase(Locale.ROOT) : null;
  }
}
