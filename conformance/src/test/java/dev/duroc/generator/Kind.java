package dev.duroc.generator;

import java.util.List;
import java.util.Locale;

/** Pig's types, split further where that decides what a script may safely do with a value. */
enum Kind {
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  BIGINTEGER,
  BIGDECIMAL,
  BOOLEAN,
  CHARARRAY,
  DATETIME,
  /** A bytearray that holds a number. */
  DIGITS,
  /** A bytearray that holds anything. */
  BYTES,
  TUPLE,
  /** A bag whose order is known. */
  LIST,
  BAG,
  MAP,
  /** Only carried and printed: it may be NaN, or rounded in the order that rows arrived. */
  OPAQUE;

  /** What keys are made of, the common ones more often. */
  static final List<Kind> KEYS =
      List.of(INT, INT, INT, CHARARRAY, CHARARRAY, CHARARRAY, LONG, DOUBLE, BOOLEAN);

  static final List<Kind> NUMBERS = List.of(INT, LONG, FLOAT, DOUBLE);

  boolean isScalar() {
    return compareTo(TUPLE) < 0;
  }

  boolean isBag() {
    return this == LIST || this == BAG;
  }

  boolean isBytearray() {
    return this == DIGITS || this == BYTES;
  }

  /** Whether equal values print alike, so that it does not matter which stands for a group. */
  boolean isKey() {
    return isScalar() && this != BIGDECIMAL;
  }

  String spelling() {
    return isBytearray() ? "bytearray" : name().toLowerCase(Locale.ROOT);
  }
}
