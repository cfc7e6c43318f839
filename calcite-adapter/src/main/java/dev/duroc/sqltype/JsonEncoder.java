package dev.duroc.sqltype;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.value.JsonObjectTuple;
import dev.duroc.value.JsonSyntax;
import dev.duroc.value.JsonText;
import dev.duroc.value.JsonValue;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Converts values of one SQL type to json, as TO_JSON does.
 *
 * @param scalar the type's entry, unless it is a container or one of Pig's own types
 * @param names the keys of a row's fields
 * @param parts the encoders of a row's fields, or the one of an array's elements or a map's values
 */
public record JsonEncoder(
    SqlTypeName type,
    @Nullable SqlType scalar,
    ImmutableList<String> names,
    ImmutableList<JsonEncoder> parts)
    implements Serializable {
  public static JsonEncoder of(RelDataType type) {
    ImmutableList.Builder<String> names = ImmutableList.builder();
    ImmutableList.Builder<JsonEncoder> parts = ImmutableList.builder();
    RelDataType element =
        type.getComponentType() != null ? type.getComponentType() : type.getValueType();
    if (type.isStruct()) {
      for (RelDataTypeField field : type.getFieldList()) {
        // PostgreSQL names the fields of ROW(…) f1, f2 and so on.
        names.add(
            field.getName().startsWith(SqlUtil.GENERATED_EXPR_ALIAS_PREFIX)
                ? "f" + (field.getIndex() + 1)
                : field.getName());
        parts.add(of(field.getType()));
      }
    } else if (element != null) {
      parts.add(of(element));
    }
    return new JsonEncoder(
        type.getSqlTypeName(), SqlTypes.find(type).orElse(null), names.build(), parts.build());
  }

  /** Whether the type is an array, a row or a map. */
  public boolean isContainer() {
    return !parts.isEmpty();
  }

  public JsonText encode(@Nullable Object value, SqlTimeZone zone) {
    return encode(value, ",", zone);
  }

  /** Encodes a value, with this separator between the parts of its outermost level. */
  public JsonText encode(@Nullable Object value, String separator, SqlTimeZone zone) {
    if (value == null) {
      return JsonText.NULL;
    } else if (value instanceof JsonValue || value instanceof Boolean) {
      return new JsonText(value.toString());
    } else if (value instanceof JsonObjectTuple object) {
      return object.source();
    } else if (scalar != null) {
      return encodeScalar(scalar, value, zone);
    } else if (parts.isEmpty()) {
      return JsonText.ofString(PigValueFormatter.of(value));
    }
    List<String> texts = new ArrayList<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, entry) ->
              texts.add(JsonSyntax.quote(key.toString()) + ":" + parts.get(0).encode(entry, zone)));
    } else if (type == SqlTypeName.ROW) {
      for (int i = 0; i < names.size(); i++) {
        texts.add(
            JsonSyntax.quote(names.get(i))
                + ":"
                + parts.get(i).encode(((Tuple) value).get(i), zone));
      }
    } else {
      SqlArrays.of(value).forEach(element -> texts.add(parts.get(0).encode(element, zone).text()));
      return new JsonText("[" + String.join(separator, texts) + "]");
    }
    return new JsonText("{" + String.join(separator, texts) + "}");
  }

  private JsonText encodeScalar(SqlType entry, Object value, SqlTimeZone zone) {
    String text = entry.format(value, zone);
    if (SqlTypeName.NUMERIC_TYPES.contains(type)
        && Character.isDigit(text.charAt(text.length() - 1))) {
      return new JsonText(text);
    } else if (type.getName().startsWith("TIMESTAMP")) {
      // ISO 8601 has a T before the time, and minutes in every offset.
      return JsonText.ofString(
          text.replaceFirst(" ", "T").replaceFirst("(T[\\d:.]+[-+]\\d\\d)(?= |$)", "$1:00"));
    }
    return JsonText.ofString(text);
  }
}
