package dev.duroc.algebra;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.Interval;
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
 * How the values of a type are held at run time. SQL's numbers, text and dates are held as Calcite
 * holds them, so that its functions can be called.
 */
public enum PhysicalType {
  BOOLEAN(boolean.class),
  /** Integers up to 32 bits; DATE as days, TIME as milliseconds. */
  INT(int.class),
  /** BIGINT; TIMESTAMP as milliseconds. */
  LONG(long.class),
  /** SQL's REAL, which is Pig's float. */
  FLOAT(float.class),
  DOUBLE(double.class),
  TEXT(String.class),
  /** SQL's DECIMAL. As in PostgreSQL each value has its own scale, and 1.0 is the key 1.00. */
  DECIMAL(BigDecimal.class),
  /** Pig's bigdecimal, the Java type {@link BigDecimal}. It too is a key by value. */
  BIG_DECIMAL(BigDecimal.class),
  /** Pig's biginteger, the Java type {@link BigInteger}. */
  BIG_INTEGER(BigInteger.class),
  /** Pig's datetime, the Java type {@link DateTime}. It compares as an instant. */
  DATETIME(DateTime.class),
  INTERVAL(Interval.class),
  /**
   * A ROW; an ARRAY of ANY where the fields are not known, which is an <i>open</i> tuple; or one of
   * SQL's arrays, whose {@link SqlArrays} are the fields.
   */
  TUPLE(Tuple.class),
  /** An ARRAY of tuples. */
  BAG(Bag.class),
  /** A MAP from text. */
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
      case TINYINT, SMALLINT, INTEGER, DATE, TIME -> INT;
      case BIGINT, TIMESTAMP -> LONG;
      case REAL -> FLOAT;
      case FLOAT, DOUBLE -> DOUBLE;
      case CHAR, VARCHAR -> TEXT;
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
