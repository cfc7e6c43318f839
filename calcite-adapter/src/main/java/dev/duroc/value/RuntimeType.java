package dev.duroc.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/**
 * The run-time type of a value. The constants are in the order in which Pig sorts values of
 * different types.
 */
public enum RuntimeType {
  NULL,
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DATETIME,
  BYTES,
  TEXT,
  BIG_INTEGER,
  BIG_DECIMAL,
  MAP,
  TUPLE,
  BAG,
  /** This and the following occur only in SQL. */
  INTERVAL,
  JSON,
  JSONB;

  private static final RuntimeType[] BY_TAG = values();

  /**
   * A small number that increases with the type's sort order. It is 0 for null, and is never
   * stored.
   */
  @SuppressWarnings("EnumOrdinal")
  public int tag() {
    return ordinal();
  }

  public static RuntimeType withTag(int tag) {
    return BY_TAG[tag];
  }

  public static RuntimeType of(@Nullable Object value) {
    if (value == null) {
      return NULL;
    } else if (value instanceof String) {
      return TEXT;
    } else if (value instanceof Bytes) {
      return BYTES;
    } else if (value instanceof Integer) {
      return INT;
    } else if (value instanceof Long) {
      return LONG;
    } else if (value instanceof Double) {
      return DOUBLE;
    } else if (value instanceof Tuple) {
      return TUPLE;
    } else if (value instanceof BigDecimal) {
      return BIG_DECIMAL;
    } else if (value instanceof Float) {
      return FLOAT;
    } else if (value instanceof Boolean) {
      return BOOLEAN;
    } else if (value instanceof DateTime) {
      return DATETIME;
    } else if (value instanceof BigInteger) {
      return BIG_INTEGER;
    } else if (value instanceof Bag) {
      return BAG;
    } else if (value instanceof Map) {
      return MAP;
    } else if (value instanceof Interval) {
      return INTERVAL;
    } else if (value instanceof JsonValue) {
      return value instanceof Jsonb ? JSONB : JSON;
    }
    throw new IllegalStateException("not a value: " + value.getClass());
  }
}
