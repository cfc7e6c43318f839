package dev.duroc.algebra;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.Interval;
import dev.duroc.value.JsonValue;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joda.time.DateTime;

/**
 * The run-time representation of a type's values. SQL's numbers and strings use Calcite's
 * representation, so that Calcite's functions can be called.
 */
public enum PhysicalType {
  BOOLEAN(boolean.class),
  /** Integers up to 32 bits; DATE as days. */
  INT(int.class),
  /** BIGINT; times and timestamps as microseconds. */
  LONG(long.class),
  /** SQL's REAL, which is Pig's float. */
  FLOAT(float.class),
  DOUBLE(double.class),
  /** Text; uuid and bytea as the text that they print as, which sorts as their bytes do. */
  TEXT(String.class),
  /**
   * SQL's DECIMAL. As in PostgreSQL, each value has its own scale, and 1.0 and 1.00 are equal as
   * keys.
   */
  DECIMAL(BigDecimal.class),
  /** Pig's bigdecimal, the Java type {@link BigDecimal}. Keys also compare by numeric value. */
  BIG_DECIMAL(BigDecimal.class),
  /** Pig's biginteger, the Java type {@link BigInteger}. */
  BIG_INTEGER(BigInteger.class),
  /** Pig's datetime, the Java type {@link DateTime}. It compares as an instant. */
  DATETIME(DateTime.class),
  INTERVAL(Interval.class),
  /** SQL's json and jsonb. */
  JSON(JsonValue.class),
  /**
   * A ROW; an <i>open</i> tuple, whose fields are not known and whose type is ARRAY of ANY; or a
   * SQL array, whose elements are the tuple's fields (see {@link SqlArrays}).
   */
  TUPLE(Tuple.class),
  /** An ARRAY of tuples. */
  BAG(Bag.class),
  /** A MAP with string keys. */
  MAP(Map.class),
  /** Pig's bytearray: usually {@link Bytes}, but any value whose type was not declared. */
  ANY(Object.class);

  private final Class<?> javaClass;

  PhysicalType(Class<?> javaClass) {
    this.javaClass = javaClass;
  }

  /** The class of a value that is not null; primitive where possible. */
  public Class<?> javaClass() {
    return javaClass;
  }

  public static PhysicalType of(RelDataType type) {
    if (type instanceof RelDataTypeFactoryImpl.JavaType javaType) {
      for (PhysicalType candidate : List.of(BIG_DECIMAL, BIG_INTEGER, DATETIME)) {
        if (candidate.javaClass == javaType.getJavaClass()) {
          return candidate;
        }
      }
    }
    SqlTypeName name = type.getSqlTypeName();
    if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
      return INTERVAL;
    }
    return switch (name) {
      case BOOLEAN -> BOOLEAN;
      case TINYINT, SMALLINT, INTEGER, DATE -> INT;
      case BIGINT, TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> LONG;
      case REAL -> FLOAT;
      case FLOAT, DOUBLE -> DOUBLE;
      case CHAR, VARCHAR -> TEXT;
      case VARBINARY -> {
        if (type.getPrecision() > ExtendedTypes.BIT) {
          throw ExtendedTypes.bitStrings();
        }
        yield ExtendedTypes.isJson(type) ? JSON : TEXT;
      }
      case DECIMAL -> DECIMAL;
      case ROW -> TUPLE;
      case MAP -> MAP;
      case ANY, NULL -> ANY;
      case ARRAY -> isTuple(requireNonNull(type.getComponentType())) ? BAG : TUPLE;
      default -> throw unsupported(type);
    };
  }

  private static boolean isTuple(RelDataType type) {
    RelDataType element = type.getComponentType();
    return type.isStruct() || (element != null && element.getSqlTypeName() == SqlTypeName.ANY);
  }

  private static DurocException unsupported(RelDataType type) {
    return Diagnostic.unsupported("the type " + type).toException();
  }
}
