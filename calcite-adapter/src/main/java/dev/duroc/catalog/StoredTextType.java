package dev.duroc.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.catalog.sniffer.NestedType;
import dev.duroc.sqltype.JsonSqlType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.value.JsonText;
import dev.duroc.value.SqlTimeZone;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A uuid, json or jsonb column of a managed table. The storage format allows any text there, so
 * text that is not valid is still read: as it is for a uuid, and otherwise as a JSON string.
 */
record StoredTextType(SqlType type) implements NestedType {
  @Override
  public SqlTypeName name() {
    return type.typeName();
  }

  @Override
  public RelDataType toType(RelDataTypeFactory types) {
    return type.create(types, SqlType.UNLIMITED, 0);
  }

  @Override
  public Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    return parse(new String(bytes, from, to - from, UTF_8));
  }

  Object parse(String text) {
    Object value = type.parse(text, SqlTimeZone.UTC);
    if (value != null) {
      return value;
    }
    return type instanceof JsonSqlType json ? json.of(JsonText.ofString(text)) : text;
  }
}
