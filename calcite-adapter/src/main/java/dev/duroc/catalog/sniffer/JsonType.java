package dev.duroc.catalog.sniffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.records.JsonRecordReader;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.value.Bag;
import dev.duroc.value.JsonObjectTuple;
import dev.duroc.value.JsonText;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The type of a JSON value. An object is a ROW and an array is an ARRAY. If values differ in kind,
 * or objects have too many keys for a record, the type is a string that holds their JSON.
 *
 * @param parts a ROW's fields by key, or an ARRAY's single element type
 * @param exceedsDouble whether an integer has been seen that a DOUBLE would round
 */
public record JsonType(
    SqlTypeName name, ImmutableMap<String, JsonType> parts, boolean exceedsDouble)
    implements NestedType {
  static final JsonType TEXT = scalar(SqlTypeName.VARCHAR);

  private static final JsonType UNKNOWN = scalar(SqlTypeName.NULL);
  private static final String ELEMENT = "";
  private static final int MAX_KEYS = 200;

  private JsonType(SqlTypeName name, ImmutableMap<String, JsonType> parts) {
    this(name, parts, false);
  }

  static JsonType of(String json) throws IOException {
    try (JsonParser parser = JsonRecordReader.parse(json)) {
      return of(parser);
    }
  }

  JsonType widen(JsonType other) {
    if (name == SqlTypeName.NULL || other.name == SqlTypeName.NULL || equals(other)) {
      return name == SqlTypeName.NULL ? other : this;
    } else if (name != other.name || (name != SqlTypeName.ROW && name != SqlTypeName.ARRAY)) {
      SqlTypeName wider = TypeInference.widen(name, other.name);
      boolean exact = exceedsDouble || other.exceedsDouble;
      return new JsonType(
          exact && wider == SqlTypeName.DOUBLE ? SqlTypeName.DECIMAL : wider,
          ImmutableMap.of(),
          exact);
    }
    Map<String, JsonType> merged = new LinkedHashMap<>(parts);
    other.parts.forEach((key, type) -> merged.merge(key, type, JsonType::widen));
    return merged.size() > MAX_KEYS ? TEXT : new JsonType(name, ImmutableMap.copyOf(merged));
  }

  /** Returns this type with VARCHAR wherever no type could be inferred. */
  JsonType withUnknownAsText() {
    return name == SqlTypeName.NULL || (name == SqlTypeName.ROW && parts.isEmpty())
        ? TEXT
        : new JsonType(
            name,
            ImmutableMap.copyOf(Maps.transformValues(parts, JsonType::withUnknownAsText)),
            exceedsDouble);
  }

  @Override
  public RelDataType toType(RelDataTypeFactory types) {
    List<RelDataType> inner = parts.values().stream().map(part -> part.toType(types)).toList();
    RelDataType type =
        switch (name) {
          case ROW ->
              types.createStructType(
                  StructKind.PEEK_FIELDS_NO_EXPAND, inner, parts.keySet().asList());
          case ARRAY -> types.createArrayType(inner.get(0), -1);
          default -> types.createSqlType(name);
        };
    return types.createTypeWithNullability(type, true);
  }

  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    String json = new String(bytes, from, to - from, UTF_8);
    try (JsonParser parser = JsonRecordReader.parse(json)) {
      return parser.hasCurrentToken() ? read(parser, json) : null;
    } catch (IOException mismatch) {
      return null;
    }
  }

  private @Nullable Object read(JsonParser parser, String json) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL) || name == SqlTypeName.VARCHAR) {
      return JsonRecordReader.text(parser);
    } else if (name == SqlTypeName.ROW && parser.hasToken(JsonToken.START_OBJECT)) {
      return readObject(parser, json);
    } else if (name == SqlTypeName.ARRAY && parser.hasToken(JsonToken.START_ARRAY)) {
      return readArray(parser, json);
    } else if (parts.isEmpty() && widen(of(parser)).name == name) {
      Object value = SqlValueParser.read(parser.getText(), name);
      if (value != null) {
        return value;
      }
    }
    throw new JsonParseException(parser, "it is not a " + name);
  }

  private Tuple readObject(JsonParser parser, String json) throws IOException {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    List<String> keys = parts.keySet().asList();
    @Nullable Object[] fields = new Object[keys.size()];
    for (String key; (key = parser.nextFieldName()) != null; ) {
      JsonType part = parts.get(key);
      if (part == null) {
        throw new JsonParseException(parser, "it has one more key");
      }
      parser.nextToken();
      fields[keys.indexOf(key)] = part.read(parser, json);
    }
    return new JsonObjectTuple(
        fields,
        new JsonText(json.substring(start, (int) parser.currentLocation().getCharOffset())));
  }

  /** An array of rows is represented as a bag, in which a null becomes a row of nulls. */
  private Object readArray(JsonParser parser, String json) throws IOException {
    JsonType element = requireNonNull(parts.get(ELEMENT));
    List<@Nullable Object> values = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      values.add(element.read(parser, json));
    }
    if (element.name != SqlTypeName.ROW) {
      return new Tuple(values.toArray());
    }
    Tuple nulls = new JsonObjectTuple(new Object[element.parts.size()], JsonText.NULL);
    return Bag.of(values.stream().map(row -> row == null ? nulls : (Tuple) row).toList());
  }

  private static JsonType of(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, JsonType> fields = new LinkedHashMap<>();
        for (String key; (key = parser.nextFieldName()) != null; ) {
          parser.nextToken();
          fields.merge(key, of(parser), JsonType::widen);
        }
        yield fields.size() > MAX_KEYS
            ? TEXT
            : new JsonType(SqlTypeName.ROW, ImmutableMap.copyOf(fields));
      }
      case START_ARRAY -> {
        JsonType element = UNKNOWN;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          element = element.widen(of(parser));
        }
        yield new JsonType(SqlTypeName.ARRAY, ImmutableMap.of(ELEMENT, element));
      }
      case VALUE_NULL -> UNKNOWN;
      case VALUE_STRING -> TEXT;
      default ->
          new JsonType(
              TypeInference.of(parser.getText()),
              ImmutableMap.of(),
              TypeInference.exceedsDouble(parser.getText()));
    };
  }

  private static JsonType scalar(SqlTypeName name) {
    return new JsonType(name, ImmutableMap.of());
  }
}
