package dev.duroc.jdbc;

import dev.duroc.algebra.Representation;
import dev.duroc.session.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Types;
import java.util.TimeZone;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.rel.type.RelDataType;
import org.joda.time.DateTime;

/** The types that JDBC clients see. What has no place among them, such as a bag, is text. */
enum JdbcType {
  TINYINT(Types.TINYINT, Rep.BYTE, 3),
  BIGINT(Types.BIGINT, Rep.LONG, 19),
  DECIMAL(Types.DECIMAL, Rep.NUMBER, 99),
  INTEGER(Types.INTEGER, Rep.INTEGER, 10),
  SMALLINT(Types.SMALLINT, Rep.SHORT, 5),
  REAL(Types.REAL, Rep.FLOAT, 7),
  DOUBLE(Types.DOUBLE, Rep.DOUBLE, 15),
  VARCHAR(Types.VARCHAR, Rep.STRING, Integer.MAX_VALUE),
  BOOLEAN(Types.BOOLEAN, Rep.BOOLEAN, 1),
  DATE(Types.DATE, Rep.INTEGER, 10),
  TIME(Types.TIME, Rep.INTEGER, 12),
  TIMESTAMP(Types.TIMESTAMP, Rep.LONG, 23);

  final int id;
  final Rep rep;

  /** The most digits or characters that the type holds. */
  final int maxPrecision;

  JdbcType(int id, Rep rep, int maxPrecision) {
    this.id = id;
    this.rep = rep;
    this.maxPrecision = maxPrecision;
  }

  static JdbcType of(RelDataType type) {
    return switch (Representation.of(type)) {
      case BOOLEAN -> BOOLEAN;
      case FLOAT -> REAL;
      case DOUBLE -> DOUBLE;
      case DECIMAL, BIG_DECIMAL, BIG_INTEGER -> DECIMAL;
      case DATETIME -> TIMESTAMP;
      case INT, LONG -> valueOf(type.getSqlTypeName().name());
      case TEXT, INTERVAL, TUPLE, BAG, MAP, ANY -> VARCHAR;
    };
  }

  /** A value of the engine's as Avatica's accessors expect it for this type. */
  Object convert(Object value, Column column, TimeZone zone) {
    return switch (this) {
      case VARCHAR -> value instanceof String ? value : column.text(value);
      case TINYINT -> ((Integer) value).byteValue();
      case SMALLINT -> ((Integer) value).shortValue();
      case DECIMAL -> value instanceof BigInteger whole ? new BigDecimal(whole) : value;
      case TIMESTAMP ->
          value instanceof DateTime instant
              ? instant.getMillis() + zone.getOffset(instant.getMillis())
              : value;
      default -> value;
    };
  }

  boolean isNumeric() {
    return compareTo(DOUBLE) <= 0;
  }

  /** A decimal with no limit has 0, as in PostgreSQL, so that tools do not round it to a scale. */
  int precisionOf(Column column) {
    return column.length().orElse(this == DECIMAL ? 0 : maxPrecision);
  }

  int scaleOf(Column column) {
    return switch (this) {
      case DECIMAL -> column.length().isPresent() ? column.type().getScale() : 0;
      case TIME, TIMESTAMP -> 3;
      default -> 0;
    };
  }
}
