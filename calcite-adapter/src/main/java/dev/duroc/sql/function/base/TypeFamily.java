package dev.duroc.sql.function.base;

import dev.duroc.algebra.SqlArrays;
import dev.duroc.value.Interval;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/** What a signature asks of an argument: its type, leaving aside length, scale and nullability. */
public enum TypeFamily {
  BOOLEAN(SqlTypeName.BOOLEAN, boolean.class),
  INTEGER(SqlTypeName.INTEGER, int.class),
  BIGINT(SqlTypeName.BIGINT, long.class),
  NUMERIC(SqlTypeName.DECIMAL, BigDecimal.class),
  REAL(SqlTypeName.REAL, float.class),
  DOUBLE(SqlTypeName.DOUBLE, double.class),
  TEXT(SqlTypeName.VARCHAR, String.class),
  DATE(SqlTypeName.DATE, int.class),
  TIME(SqlTypeName.TIME, int.class),
  TIMESTAMP(SqlTypeName.TIMESTAMP, long.class),
  INTERVAL(SqlTypeName.INTERVAL_DAY_SECOND, Interval.class),
  /** In a signature: any value, cast to text. */
  PRINTED(SqlTypeName.VARCHAR, String.class),
  /** In a signature: the one type that all the arguments can be brought to. */
  COMMON(SqlTypeName.ANY, Object.class),
  /** In a signature: any array, bag or map, as it is. */
  COLLECTION(SqlTypeName.ANY, Object.class),
  /** In a signature: an array, cast to an array of text. */
  TEXTS(SqlTypeName.ARRAY, Tuple.class),
  /**
   * In a signature: an array of the type that its elements and any {@link #ELEMENT} have in common.
   */
  ARRAY(SqlTypeName.ARRAY, Tuple.class),
  ELEMENT(SqlTypeName.ANY, Object.class),
  /** An argument that takes the type that it is asked for: NULL, {@code ?} or a quoted literal. */
  UNTYPED(SqlTypeName.VARCHAR, String.class),
  /** A type that no signature mentions. */
  OTHER(SqlTypeName.ANY, Object.class);

  /** The {@link #costOf cost} of an argument that does not fit. */
  public static final int IMPOSSIBLE = 1 << 16;

  private final SqlTypeName typeName;
  private final Class<?> javaClass;

  TypeFamily(SqlTypeName typeName, Class<?> javaClass) {
    this.typeName = typeName;
    this.javaClass = javaClass;
  }

  public static TypeFamily of(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
      return INTERVAL;
    }
    return switch (name) {
      case BOOLEAN -> BOOLEAN;
      case TINYINT, SMALLINT, INTEGER -> INTEGER;
      case BIGINT -> BIGINT;
      case DECIMAL -> NUMERIC;
      case REAL -> REAL;
      case FLOAT, DOUBLE -> DOUBLE;
      case VARCHAR -> TEXT;
      case DATE -> DATE;
      case TIME -> TIME;
      case TIMESTAMP -> TIMESTAMP;
      // No column or function has the type CHAR, so it marks a literal.
      case CHAR, NULL, UNKNOWN -> UNTYPED;
      default -> OTHER;
    };
  }

  public boolean isNumber() {
    return compareTo(INTEGER) >= 0 && compareTo(DOUBLE) <= 0;
  }

  public boolean isText() {
    return typeName == SqlTypeName.VARCHAR;
  }

  public Class<?> javaClass() {
    return javaClass;
  }

  public RelDataType toType(RelDataTypeFactory types) {
    return switch (this) {
      case INTERVAL ->
          types.createSqlIntervalType(
              new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO));
      case TEXTS -> arrayOf(TEXT.toType(types), types);
      default -> types.createSqlType(typeName);
    };
  }

  public static RelDataType arrayOf(RelDataType element, RelDataTypeFactory types) {
    return types.createArrayType(types.createTypeWithNullability(element, true), -1);
  }

  /** Whether this is the kind of some type, rather than a word that only signatures use. */
  public boolean isOfValues() {
    return compareTo(PRINTED) < 0;
  }

  /** As {@link #costOf(ValueKind)}, for the kinds that look inside a type too. */
  int costOf(RelDataType argument) {
    return switch (this) {
      case COLLECTION ->
          argument.getComponentType() != null || argument.getKeyType() != null ? 0 : IMPOSSIBLE;
      case TEXTS, ARRAY -> SqlArrays.isPlainArray(argument) ? 0 : IMPOSSIBLE;
      case ELEMENT -> 0;
      default -> costOf(of(argument));
    };
  }

  /** How far an argument is from this kind. The overload that is nearest in all is called. */
  public int costOf(TypeFamily argument) {
    if (argument == this || this == COMMON) {
      return 0;
    }
    if (this == PRINTED) {
      return 10;
    }
    if (argument == UNTYPED) {
      return this == TEXT ? 0 : 1;
    }
    List<TypeFamily> wider =
        switch (argument) {
          case INTEGER -> List.of(BIGINT, DOUBLE, NUMERIC);
          case BIGINT -> List.of(BIGINT, DOUBLE, NUMERIC);
          case NUMERIC, REAL -> List.of(argument, DOUBLE);
          case DATE -> List.of(DATE, TIMESTAMP);
          default -> List.of();
        };
    return wider.contains(this) ? 1 + wider.indexOf(this) : IMPOSSIBLE;
  }

  /** What a message calls it. */
  public String label() {
    return switch (this) {
      case INTERVAL -> "interval";
      case PRINTED, COMMON, ELEMENT -> "any";
      case COLLECTION -> "array";
      default -> isText() ? "text" : typeName.getName().toLowerCase(Locale.ROOT);
    };
  }
}
