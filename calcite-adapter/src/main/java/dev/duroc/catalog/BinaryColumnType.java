package dev.duroc.catalog;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.catalog.sniffer.NestedType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import dev.duroc.sqltype.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The type of a nested or unreadable column of a file that carries its own schema. It has no form
 * as a field of text.
 */
public record BinaryColumnType(DataType type) implements NestedType {
  @Override
  public SqlTypeName name() {
    return switch (type.kind()) {
      case STRUCT -> SqlTypeName.ROW;
      case LIST -> SqlTypeName.ARRAY;
      case MAP -> SqlTypeName.MAP;
      default -> SqlTypeName.VARCHAR;
    };
  }

  @Override
  public RelDataType toType(RelDataTypeFactory types) {
    return type.toType(types);
  }

  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    return null;
  }
}
