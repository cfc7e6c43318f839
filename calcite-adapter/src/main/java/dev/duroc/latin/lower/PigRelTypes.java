package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.BIGINTEGER;
import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DATETIME;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.FLOAT;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNullElse;

import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/** Maps Pig types to Calcite types, all of which are nullable. */
record PigRelTypes(RelDataTypeFactory factory) {
  /** The name of the single column of a relation with no schema. */
  static final String SCHEMALESS_COLUMN = "fields";

  RelDataType of(PigType type) {
    RelDataType plain =
        switch (type.kind()) {
          case BOOLEAN -> factory.createSqlType(SqlTypeName.BOOLEAN);
          case INT -> factory.createSqlType(SqlTypeName.INTEGER);
          case LONG -> factory.createSqlType(SqlTypeName.BIGINT);
          case FLOAT -> factory.createSqlType(SqlTypeName.REAL);
          case DOUBLE -> factory.createSqlType(SqlTypeName.DOUBLE);
          case BIGINTEGER -> factory.createJavaType(BigInteger.class);
          case BIGDECIMAL -> factory.createJavaType(BigDecimal.class);
          case DATETIME -> factory.createJavaType(DateTime.class);
          case CHARARRAY -> factory.createSqlType(SqlTypeName.VARCHAR);
          case BYTEARRAY -> factory.createSqlType(SqlTypeName.ANY);
          case TUPLE ->
              type.fields() == null
                  ? factory.createArrayType(of(PigType.BYTEARRAY), -1)
                  : row(type.fields());
          case BAG -> factory.createArrayType(of(type.element()), -1);
          case MAP -> factory.createMapType(of(PigType.CHARARRAY), of(type.element()));
        };
    return factory.enforceTypeWithNullability(plain, true);
  }

  /** The row type of a relation. */
  RelDataType row(@Nullable Schema schema) {
    List<RelDataType> types =
        schema == null
            ? List.of(of(PigType.TUPLE))
            : schema.fields().stream().map(field -> of(field.type())).toList();
    return factory.createStructType(types, names(schema));
  }

  /** The names of a relation's columns. An unnamed field is named after its position. */
  static List<String> names(@Nullable Schema schema) {
    if (schema == null) {
      return List.of(SCHEMALESS_COLUMN);
    }
    return SqlValidatorUtil.uniquify(
        IntStream.range(0, schema.size())
            .mapToObj(i -> requireNonNullElse(schema.get(i).name(), "$" + i))
            .toList(),
        true);
  }
}
