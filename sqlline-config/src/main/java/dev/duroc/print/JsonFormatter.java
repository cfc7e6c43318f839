package dev.duroc.print;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.google.common.base.CharMatcher;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.RowsResult;
import dev.duroc.value.Bag;
import dev.duroc.value.JsonValue;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as {@link OutputFormat#JSON}. A bag is an array, and so is a tuple whose fields have
 * no names.
 */
final class JsonFormatter {
  private final JsonGenerator json;
  private final SqlTimeZone zone;

  private JsonFormatter(JsonGenerator json, SqlTimeZone zone) {
    this.zone = zone;
    this.json = json;
  }

  static void write(RowsResult table, Writer out) throws IOException {
    JsonFactory factory =
        new JsonFactoryBuilder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .rootValueSeparator("")
            .build();
    // Most JSON parsers would merge two columns with the same name into one key.
    List<String> keys =
        SqlValidatorUtil.uniquify(table.columns().stream().map(ResultColumn::name).toList(), true);
    List<RelDataType> types = table.columns().stream().map(ResultColumn::type).toList();
    Object[] row = table.next();
    try (JsonGenerator json = factory.createGenerator(out)) {
      JsonFormatter formatter = new JsonFormatter(json, table.timeZone());
      json.writeRaw('[');
      for (String separator = "\n"; row != null; row = table.next(), separator = ",\n") {
        json.writeRaw(separator);
        if (table.origin() == RowsResult.Origin.SCHEMALESS_DUMP) {
          formatter.writeValue(row[0], null);
        } else {
          formatter.writeObject(new Tuple(row), keys, types);
        }
      }
      json.writeRaw("\n]\n");
    }
  }

  private void writeObject(Tuple tuple, List<String> keys, List<RelDataType> types)
      throws IOException {
    json.writeStartObject();
    for (int i = 0; i < keys.size(); i++) {
      json.writeFieldName(keys.get(i));
      writeValue(tuple.get(i), types.get(i));
    }
    json.writeEndObject();
  }

  private void writeValue(@Nullable Object value, @Nullable RelDataType type) throws IOException {
    if (value instanceof JsonValue given) {
      json.writeRawValue(CharMatcher.anyOf("\r\n").replaceFrom(given.toString(), ' '));
    } else if (value instanceof Tuple tuple) {
      if (type != null && type.isStruct() && type.getFieldCount() == tuple.size()) {
        writeObject(tuple, type.getFieldNames(), RelOptUtil.getFieldTypeList(type));
      } else {
        writeArray(tuple.fields(), type == null ? null : type.getComponentType());
      }
    } else if (value instanceof Bag bag) {
      writeArray(bag, type == null ? null : type.getComponentType());
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(String.valueOf(entry.getKey()));
        writeValue(entry.getValue(), type == null ? null : type.getValueType());
      }
      json.writeEndObject();
    } else if (value != null && type != null && isTemporal(type)) {
      json.writeString(new ResultColumn("", type).text(value, zone));
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      json.writeString(value.toString());
    }
  }

  private void writeArray(Iterable<?> values, @Nullable RelDataType type) throws IOException {
    json.writeStartArray();
    for (Object value : values) {
      writeValue(value, type);
    }
    json.writeEndArray();
  }

  private static boolean isTemporal(RelDataType type) {
    return SqlTypeUtil.isDatetime(type) || SqlTypeUtil.isInterval(type);
  }
}
