package dev.duroc.sqltype;

import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.value.JsonText;
import dev.duroc.value.JsonValue;
import dev.duroc.value.Jsonb;
import dev.duroc.value.SqlTimeZone;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The types json, which keeps its text, and jsonb, which normalises it. */
public enum JsonSqlType implements SqlType {
  JSON(ExtendedTypes.JSON),
  JSONB(ExtendedTypes.JSONB);

  private final int mark;

  JsonSqlType(int mark) {
    this.mark = mark;
  }

  @Override
  public List<String> names() {
    return List.of(name());
  }

  @Override
  public SqlTypeName typeName() {
    return SqlTypeName.VARBINARY;
  }

  @Override
  public boolean matches(RelDataType type) {
    return ExtendedTypes.isExtended(type) && type.getPrecision() == mark;
  }

  @Override
  public RelDataType create(RelDataTypeFactory types, int precision, int scale) {
    return types.createSqlType(typeName(), mark);
  }

  @Override
  public @Nullable Object parse(String text, SqlTimeZone zone) {
    return this == JSON ? JsonText.parse(text) : Jsonb.parse(text);
  }

  @Override
  public String syntaxHint() {
    return "write JSON as `'{\"pen\": [1, \"a\"]}'`; `TO_"
        + this
        + "(x)` makes a JSON string of any text";
  }

  @Override
  public Object convert(Object value, SqlType from, SqlTimeZone zone) {
    return of((JsonValue) value);
  }

  /** Converts a value of either type to this one. */
  public JsonValue of(JsonValue value) {
    return this == JSONB ? Jsonb.of(value) : new JsonText(value.toString());
  }

  @Override
  public boolean isAssignableFrom(SqlType from) {
    return from instanceof JsonSqlType;
  }
}
