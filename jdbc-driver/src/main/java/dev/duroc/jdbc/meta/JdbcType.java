package dev.duroc.jdbc.meta;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.rel.type.RelDataType;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/**
 * The types that JDBC clients see, in the order in which {@code getTypeInfo} lists them. Any other
 * type, such as a bag, is VARCHAR. In a frame, a date is a number of days and an array is a list. A
 * time or a timestamp is text, except for other clients than Duroc's, which need Avatica's
 * milliseconds.
 */
public enum JdbcType {
  TINYINT(Types.TINYINT, Rep.BYTE, 3),
  BIGINT(Types.BIGINT, Rep.LONG, 19),
  DECIMAL(Types.DECIMAL, Rep.NUMBER, 99),
  INTEGER(Types.INTEGER, Rep.INTEGER, 10),
  SMALLINT(Types.SMALLINT, Rep.SHORT, 5),
  REAL(Types.REAL, Rep.FLOAT, 7),
  DOUBLE(Types.DOUBLE, Rep.DOUBLE, 15),
  /** SQL's bytea. In a frame it is the text that it prints as. */
  BINARY(Types.BINARY, Rep.STRING, Integer.MAX_VALUE),
  VARCHAR(Types.VARCHAR, Rep.STRING, Integer.MAX_VALUE),
  BOOLEAN(Types.BOOLEAN, Rep.BOOLEAN, 1),
  DATE(Types.DATE, Rep.INTEGER, 10),
  TIME(Types.TIME, Rep.STRING, 15),
  TIMESTAMP(Types.TIMESTAMP, Rep.STRING, 29),
  /** As in pgjdbc, it is reported as a TIMESTAMP with a type name of its own. */
  TIMESTAMPTZ(Types.TIMESTAMP, Rep.STRING, 35),
  TIME_MILLIS(Types.TIME, Rep.INTEGER, 12),
  TIMESTAMP_MILLIS(Types.TIMESTAMP, Rep.LONG, 23),
  /**
   * Pig's datetime, or TIMESTAMPTZ in milliseconds. It is reported as a TIMESTAMP; only its {@link
   * Rep} shows that it is in UTC.
   */
  INSTANT(Types.TIMESTAMP, Rep.PRIMITIVE_LONG, 23),
  UUID(Types.OTHER, Rep.STRING, 36),
  ARRAY(Types.ARRAY, Rep.ARRAY, 0);

  public final int id;
  final Rep rep;

  /** The maximum number of digits or characters in a value. */
  final int maxPrecision;

  JdbcType(int id, Rep rep, int maxPrecision) {
    this.id = id;
    this.rep = rep;
    this.maxPrecision = maxPrecision;
  }

  public static JdbcType of(ColumnMetaData.AvaticaType type) {
    return switch (type.id) {
      case Types.TIME -> type.rep == TIME_MILLIS.rep ? TIME_MILLIS : TIME;
      case Types.TIMESTAMP ->
          type.rep == INSTANT.rep
              ? INSTANT
              : type.rep == TIMESTAMP_MILLIS.rep ? TIMESTAMP_MILLIS : valueOf(type.name);
      case Types.OTHER -> UUID;
      default -> valueOf(JDBCType.valueOf(type.id).getName());
    };
  }

  static JdbcType of(RelDataType type, ClientKind clientKind) {
    return switch (PhysicalType.of(type)) {
      case BOOLEAN -> BOOLEAN;
      case FLOAT -> REAL;
      case DOUBLE -> DOUBLE;
      case DECIMAL, BIG_DECIMAL, BIG_INTEGER -> DECIMAL;
      case DATETIME -> INSTANT;
      case INT, LONG ->
          switch (type.getSqlTypeName()) {
            case TIME -> clientKind == ClientKind.DUROC ? TIME : TIME_MILLIS;
            case TIMESTAMP -> clientKind == ClientKind.DUROC ? TIMESTAMP : TIMESTAMP_MILLIS;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                clientKind == ClientKind.DUROC ? TIMESTAMPTZ : INSTANT;
            default -> valueOf(type.getSqlTypeName().name());
          };
      case TUPLE -> clientKind == ClientKind.DUROC && isFlatArray(type) ? ARRAY : VARCHAR;
      case TEXT ->
          BinaryType.BYTEA.matches(type) && clientKind == ClientKind.DUROC
              ? BINARY
              : BinaryType.UUID.matches(type) && clientKind == ClientKind.DUROC ? UUID : VARCHAR;
      case INTERVAL, JSON, BAG, MAP, ANY -> VARCHAR;
    };
  }

  private static boolean isFlatArray(RelDataType type) {
    return SqlArrays.isPlainArray(type) && elementOf(type).getComponentType() == null;
  }

  static RelDataType elementOf(RelDataType array) {
    return requireNonNull(array.getComponentType());
  }

  /** Converts an engine value to its representation in a frame. */
  @Nullable Object forFrame(@Nullable Object value, RelDataType type, SqlTimeZone zone) {
    if (value == null) {
      return null;
    }
    return switch (this) {
      case VARCHAR, TIME, TIMESTAMP, TIMESTAMPTZ ->
          value instanceof String ? value : TypedValueFormatter.of(value, type, zone);
      case TIME_MILLIS -> (int) Timestamps.toMillis((Long) value);
      case TIMESTAMP_MILLIS -> Timestamps.toMillis((Long) value);
      case TINYINT -> ((Integer) value).byteValue();
      case SMALLINT -> ((Integer) value).shortValue();
      case DECIMAL -> value instanceof BigInteger integer ? new BigDecimal(integer) : value;
      case INSTANT ->
          value instanceof DateTime instant
              ? instant.getMillis()
              : Timestamps.toMillis((Long) value);
      case ARRAY -> {
        JdbcType element = of(elementOf(type), ClientKind.DUROC);
        List<@Nullable Object> elements = new ArrayList<>();
        SqlArrays.of(value)
            .forEach(each -> elements.add(element.forFrame(each, elementOf(type), zone)));
        yield elements;
      }
      default -> value;
    };
  }

  /** The class that {@code getObject} returns. */
  public Class<?> javaClass() {
    return switch (this) {
      case TINYINT, SMALLINT, INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case DECIMAL -> BigDecimal.class;
      case REAL -> Float.class;
      case DOUBLE -> Double.class;
      case VARCHAR -> String.class;
      case BINARY -> byte[].class;
      case UUID -> java.util.UUID.class;
      case BOOLEAN -> Boolean.class;
      case DATE -> Date.class;
      case TIME, TIME_MILLIS -> Time.class;
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_MILLIS, INSTANT -> Timestamp.class;
      case ARRAY -> Array.class;
    };
  }

  String sqlName() {
    return this == BINARY
        ? "BYTEA"
        : this == UUID || this == TIMESTAMPTZ ? name() : JDBCType.valueOf(id).getName();
  }

  boolean isNumeric() {
    return compareTo(DOUBLE) <= 0;
  }

  /** Whether this is a variant of another type, which is sent as milliseconds. */
  boolean isMillis() {
    return hasSeconds() && rep != Rep.STRING;
  }

  boolean hasSeconds() {
    return id == Types.TIME || id == Types.TIMESTAMP;
  }

  /**
   * A column's precision. An unconstrained decimal reports 0, as in PostgreSQL, so that tools do
   * not round it to a scale.
   */
  int precisionOf(ResultColumn column) {
    return column.length().orElse(this == DECIMAL ? 0 : maxPrecision);
  }

  int scaleOf(ResultColumn column) {
    if (this == DECIMAL && column.length().isPresent()) {
      return column.type().getScale();
    }
    return secondsScale();
  }

  /** The number of decimal places that the type's seconds have in a frame. */
  int secondsScale() {
    return !hasSeconds() ? 0 : isMillis() ? 3 : 6;
  }
}
