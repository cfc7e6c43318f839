package dev.duroc.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.catalog.sniffer.NestedType;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.JsonText;
import dev.duroc.value.JsonValue;
import dev.duroc.value.Tuple;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The type of a nested or unreadable column of Parquet, ORC or Avro. On its way to such a file, a
 * value is a field of JSON in which each scalar is a string and each struct an array.
 */
public record NestedColumnType(DataType type) implements NestedType {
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
    return parse(new String(bytes, from, to - from, UTF_8));
  }

  @Override
  public String typeName() {
    return type.toString();
  }

  @Nullable Object parse(String field) {
    return valueOf(
        new JsonText(field), type, (text, scalar) -> ColumnType.of(scalar).parseStored(text));
  }

  /** Reads JSON as a type. A struct is an array, or an object whose keys match in any case. */
  public static @Nullable Object valueOf(
      JsonValue json, DataType type, BiFunction<String, DataType, @Nullable Object> scalars) {
    String text = json.asText();
    if (text == null || type.kind().isScalar()) {
      return text == null ? null : scalars.apply(text, type);
    } else if (type.kind() == DataType.Kind.LIST) {
      return type.listOf(
          json.elements().stream().map(each -> valueOf(each, type.element(), scalars)).toList());
    } else if (type.kind() == DataType.Kind.MAP) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      json.members()
          .forEach(
              each ->
                  entries.put(each.getKey(), valueOf(each.getValue(), type.element(), scalars)));
      return entries;
    }
    @Nullable Object[] fields = new Object[type.fields().size()];
    List<JsonValue> inOrder = json.elements();
    for (int i = 0; i < Math.min(fields.length, inOrder.size()); i++) {
      fields[i] = valueOf(inOrder.get(i), type.fields().get(i).type(), scalars);
    }
    for (Map.Entry<String, JsonValue> member : json.members()) {
      type.positionOf(member.getKey())
          .ifPresent(
              i -> fields[i] = valueOf(member.getValue(), type.fields().get(i).type(), scalars));
    }
    return new Tuple(fields);
  }
}
