package dev.duroc.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.builtin.PigFieldParser;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.catalog.sniffer.NestedType;
import dev.duroc.value.Timestamps;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/**
 * The SQL type of a datetime, tuple, bag or map that Pig stored. A datetime is a TIMESTAMP in UTC,
 * or a string if it is nested in another value. Anything with no declared type is a string.
 */
record PigSchemaColumnType(PigType type) implements NestedType {
  static ColumnType columnType(PigType stored) {
    PigType type = stored.is(TypeKind.DATETIME) ? stored : readable(stored);
    PigSchemaColumnType nested = new PigSchemaColumnType(type);
    return type.kind().isComplex() || type.is(TypeKind.DATETIME)
        ? ColumnType.of(nested)
        : ColumnType.of(nested.name());
  }

  @Override
  public SqlTypeName name() {
    return switch (type.kind()) {
      case BOOLEAN -> SqlTypeName.BOOLEAN;
      case INT -> SqlTypeName.INTEGER;
      case LONG -> SqlTypeName.BIGINT;
      case FLOAT -> SqlTypeName.REAL;
      case DOUBLE -> SqlTypeName.DOUBLE;
      case BIGINTEGER, BIGDECIMAL -> SqlTypeName.DECIMAL;
      case DATETIME -> SqlTypeName.TIMESTAMP;
      case TUPLE -> SqlTypeName.ROW;
      case BAG -> SqlTypeName.ARRAY;
      case MAP -> SqlTypeName.MAP;
      default -> SqlTypeName.VARCHAR;
    };
  }

  @Override
  public RelDataType toType(RelDataTypeFactory types) {
    RelDataType result =
        switch (type.kind()) {
          case TUPLE -> row(requireNonNull(type.fields()).withoutPrefixes(), types);
          case BAG ->
              types.createArrayType(new PigSchemaColumnType(type.element()).toType(types), -1);
          case MAP ->
              types.createMapType(
                  types.createSqlType(SqlTypeName.VARCHAR),
                  new PigSchemaColumnType(type.element()).toType(types));
          default -> types.createSqlType(name());
        };
    return types.createTypeWithNullability(result, true);
  }

  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    Object value = new PigFieldParser(type).parseAsStored(bytes, from, to, context);
    return value instanceof DateTime instant
        ? (Object) Timestamps.ofMillis(instant.getMillis())
        : value;
  }

  private static RelDataType row(Schema schema, RelDataTypeFactory types) {
    List<Field> fields = schema.fields();
    return types.createStructType(
        StructKind.PEEK_FIELDS_NO_EXPAND,
        fields.stream().map(field -> new PigSchemaColumnType(field.type()).toType(types)).toList(),
        ColumnInference.names(
            fields.stream().map(field -> requireNonNullElse(field.name(), "")).toList(),
            fields.size()));
  }

  /** Returns the nearest Pig type whose values have the same representation in Pig and SQL. */
  private static PigType readable(PigType type) {
    return switch (type.kind()) {
      case BYTEARRAY, DATETIME -> PigType.CHARARRAY;
      case BIGINTEGER -> PigType.BIGDECIMAL;
      case MAP -> PigType.map(readable(type.element()));
      case TUPLE, BAG -> {
        Schema fields = type.fields();
        if (fields == null) {
          yield PigType.CHARARRAY;
        }
        Schema inner =
            Schema.of(
                fields.fields().stream()
                    .map(field -> field.withType(readable(field.type())))
                    .toList());
        yield type.is(TypeKind.BAG) ? PigType.bag(inner) : PigType.tuple(inner);
      }
      default -> type;
    };
  }
}
