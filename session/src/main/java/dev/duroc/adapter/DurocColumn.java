package dev.duroc.adapter;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.joda.time.DateTime;

/** A column as stock Calcite sees it. Types that Calcite lacks, such as bags, become VARCHAR. */
record DurocColumn(ResultColumn column, SqlTypeName type) {
  private static final int DIGITS_OF_MILLISECONDS = 3;

  /**
   * Maps a column to a Calcite type. A decimal with no fixed scale or too many digits becomes
   * DOUBLE, because Calcite would round it.
   */
  static DurocColumn of(ResultColumn column, RelDataTypeFactory types) {
    int maxPrecision = types.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
    return new DurocColumn(
        column,
        switch (PhysicalType.of(column.type())) {
          case BOOLEAN, INT, FLOAT -> column.type().getSqlTypeName();
          case LONG -> isInstant(column) ? SqlTypeName.TIMESTAMP : column.type().getSqlTypeName();
          case DECIMAL ->
              column.length().orElse(Integer.MAX_VALUE) <= maxPrecision
                  ? SqlTypeName.DECIMAL
                  : SqlTypeName.DOUBLE;
          case DOUBLE, BIG_DECIMAL, BIG_INTEGER -> SqlTypeName.DOUBLE;
          case DATETIME -> SqlTypeName.TIMESTAMP;
          case TEXT, INTERVAL, JSON, TUPLE, BAG, MAP, ANY -> SqlTypeName.VARCHAR;
        });
  }

  private static boolean isInstant(ResultColumn column) {
    return column.type().getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
  }

  RelDataType typeIn(RelDataTypeFactory types) {
    RelDataType bare =
        switch (type) {
          case DECIMAL ->
              types.createSqlType(type, column.type().getPrecision(), column.type().getScale());
          case TIME, TIMESTAMP -> types.createSqlType(type, DIGITS_OF_MILLISECONDS);
          default -> types.createSqlType(type);
        };
    return types.createTypeWithNullability(bare, column.type().isNullable());
  }

  String quotedName() {
    return Quoting.identifier(column.name());
  }

  /** The expression in Duroc's SQL that yields the value Calcite sees, if there is one. */
  Optional<String> expression() {
    if (type == SqlTypeName.TIME) {
      return Optional.empty();
    } else if (type == SqlTypeName.TIMESTAMP
        && PhysicalType.of(column.type()) == PhysicalType.LONG) {
      String local = isInstant(column) ? "TIMEZONE('UTC', " + quotedName() + ")" : quotedName();
      return Optional.of("DATE_TRUNC('millisecond', " + local + ")");
    }
    return switch (PhysicalType.of(column.type())) {
      case BOOLEAN, INT, LONG, DOUBLE -> Optional.of(quotedName());
      case TEXT ->
          Optional.of(
              SqlTypeUtil.isCharacter(column.type())
                  ? quotedName()
                  : "CAST(" + quotedName() + " AS TEXT)");
      case DECIMAL ->
          Optional.of(
              type == SqlTypeName.DECIMAL
                  ? quotedName()
                  : "CAST(" + quotedName() + " AS DOUBLE PRECISION)");
      default -> Optional.empty();
    };
  }

  /**
   * Converts an engine value to Calcite's representation. An instant becomes a UTC timestamp, and
   * times are cut to Calcite's milliseconds.
   */
  Object convert(Object value) {
    return switch (type) {
      case TINYINT -> ((Integer) value).byteValue();
      case SMALLINT -> ((Integer) value).shortValue();
      case DOUBLE -> ((Number) value).doubleValue();
      case TIMESTAMP ->
          value instanceof DateTime instant
              ? instant.getMillis()
              : Timestamps.toMillis((Long) value);
      case TIME -> (int) Timestamps.toMillis((Long) value);
      case VARCHAR -> column.text(value, SqlTimeZone.UTC);
      default -> value;
    };
  }
}
