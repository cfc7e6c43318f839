package dev.duroc.adapter;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.sqllexer.Quoting;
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
          case BOOLEAN, INT, LONG, FLOAT -> column.type().getSqlTypeName();
          case DECIMAL ->
              column.length().orElse(Integer.MAX_VALUE) <= maxPrecision
                  ? SqlTypeName.DECIMAL
                  : SqlTypeName.DOUBLE;
          case DOUBLE, BIG_DECIMAL, BIG_INTEGER -> SqlTypeName.DOUBLE;
          case DATETIME -> SqlTypeName.TIMESTAMP;
          case TEXT, INTERVAL, JSON, TUPLE, BAG, MAP, ANY -> SqlTypeName.VARCHAR;
        });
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
   * Converts an engine value to Calcite's representation. Pig's datetime becomes a UTC timestamp.
   */
  Object convert(Object value) {
    return switch (type) {
      case TINYINT -> ((Integer) value).byteValue();
      case SMALLINT -> ((Integer) value).shortValue();
      case DOUBLE -> ((Number) value).doubleValue();
      case TIMESTAMP -> value instanceof DateTime instant ? instant.getMillis() : value;
      case VARCHAR -> column.text(value);
      default -> value;
    };
  }
}
