package dev.duroc.adapter;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.sqllexer.Quoting;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joda.time.DateTime;

/** A column as stock Calcite sees it. What it has no type for, such as a bag, is text. */
record DurocColumn(ResultColumn column, SqlTypeName type) {
  private static final int DIGITS_OF_MILLISECONDS = 3;

  /** Calcite would round a decimal of no fixed scale, or of many digits, so that is a double. */
  static DurocColumn of(ResultColumn column, RelDataTypeFactory types) {
    int mostDigits = types.getTypeSystem().getMaxPrecision(SqlTypeName.DECIMAL);
    return new DurocColumn(
        column,
        switch (PhysicalType.of(column.type())) {
          case BOOLEAN, INT, LONG, FLOAT -> column.type().getSqlTypeName();
          case DECIMAL ->
              column.length().orElse(Integer.MAX_VALUE) <= mostDigits
                  ? SqlTypeName.DECIMAL
                  : SqlTypeName.DOUBLE;
          case DOUBLE, BIG_DECIMAL, BIG_INTEGER -> SqlTypeName.DOUBLE;
          case DATETIME -> SqlTypeName.TIMESTAMP;
          case TEXT, INTERVAL, TUPLE, BAG, MAP, ANY -> SqlTypeName.VARCHAR;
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

  /** What to write in Duroc's SQL for the value that Calcite sees, if that can be written. */
  Optional<String> expression() {
    return switch (PhysicalType.of(column.type())) {
      case BOOLEAN, INT, LONG, DOUBLE, TEXT -> Optional.of(quotedName());
      case DECIMAL ->
          Optional.of(
              type == SqlTypeName.DECIMAL
                  ? quotedName()
                  : "CAST(" + quotedName() + " AS DOUBLE PRECISION)");
      default -> Optional.empty();
    };
  }

  /** A value of the engine's as Calcite holds it. Pig's datetime becomes a timestamp in UTC. */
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
