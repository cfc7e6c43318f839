package dev.duroc.builtin.type;

import java.util.Locale;

/** A Pig Latin type without its contents. Numeric kinds are declared in widening order. */
public enum TypeKind {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  BIGINTEGER,
  BIGDECIMAL,
  DATETIME,
  CHARARRAY,
  BYTEARRAY,
  TUPLE,
  BAG,
  MAP;

  public boolean isNumber() {
    return compareTo(INT) >= 0 && compareTo(BIGDECIMAL) <= 0;
  }

  public boolean isComplex() {
    return this == TUPLE || this == BAG || this == MAP;
  }

  /** The name with its article, for messages: {@code an int}. */
  public String withArticle() {
    return (this == INT ? "an " : "a ") + this;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
