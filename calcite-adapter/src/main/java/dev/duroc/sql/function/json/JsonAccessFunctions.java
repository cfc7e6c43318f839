package dev.duroc.sql.function.json;

import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VARIADIC;
import static dev.duroc.sql.function.base.TypeFamily.ANY_AS_TEXT;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.JSON;
import static dev.duroc.sql.function.base.TypeFamily.JSONB;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT_ARRAY;

import com.google.common.primitives.Ints;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Bag;
import dev.duroc.value.JsonText;
import dev.duroc.value.JsonValue;
import dev.duroc.value.JsonValue.Kind;
import dev.duroc.value.Jsonb;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators and functions that take json or jsonb apart. */
public final class JsonAccessFunctions {
  private static final String OBJECT_EXAMPLE = "'{\"pen\": 3, \"tags\": [\"a\"]}'";

  private JsonAccessFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(JsonAccessFunctions.class, FunctionCategory.JSON);
    family
        .overloads("$RECORD_FIELD")
        .implementedBy(
            "recordField",
            List.of(JSON, TEXT, TypeFamily.BOOLEAN, TypeFamily.BOOLEAN),
            TEXT,
            MAY_BE_NULL)
        .implementedBy(
            "recordField",
            List.of(JSONB, TEXT, TypeFamily.BOOLEAN, TypeFamily.BOOLEAN),
            TEXT,
            MAY_BE_NULL);
    declare(family, JSONB, TypeFamily.JSONB_ARRAY, TypeFamily.JSONB_MEMBERS);
    declare(family, JSON, TypeFamily.JSON_ARRAY, TypeFamily.JSON_MEMBERS);
    family
        .overloads("$SUBSCRIPT")
        .implementedBy("step", List.of(JSONB, ANY_AS_TEXT), JSONB, MAY_BE_NULL);
    return family;
  }

  private static void declare(
      FunctionFamily family, TypeFamily type, TypeFamily array, TypeFamily members) {
    family
        .overloads("->")
        .implementedBy("member", List.of(type, TEXT), type, MAY_BE_NULL)
        .implementedBy("element", List.of(type, INTEGER), type, MAY_BE_NULL);
    family
        .overloads("->>")
        .implementedBy("memberText", List.of(type, TEXT), TEXT, MAY_BE_NULL)
        .implementedBy("elementText", List.of(type, INTEGER), TEXT, MAY_BE_NULL);
    family.overloads("#>").implementedBy("at", List.of(type, TEXT_ARRAY), type, MAY_BE_NULL);
    family.overloads("#>>").implementedBy("textAt", List.of(type, TEXT_ARRAY), TEXT, MAY_BE_NULL);
    family
        .function(
            type + "_EXTRACT_PATH(json, key, ...)", "The value at that path of keys and positions.")
        .implementedBy("at", List.of(type, TEXT), type, VARIADIC, MAY_BE_NULL)
        .example(type + "_EXTRACT_PATH(" + OBJECT_EXAMPLE + ", 'tags', '0')", "\"a\"");
    family
        .function(type + "_EXTRACT_PATH_TEXT(json, key, ...)", "The value at that path, as text.")
        .implementedBy("textAt", List.of(type, TEXT), TEXT, VARIADIC, MAY_BE_NULL)
        .example(type + "_EXTRACT_PATH_TEXT(" + OBJECT_EXAMPLE + ", 'tags', '0')", "a");
    family
        .function(type + "_TYPEOF(json)", "object, array, string, number, boolean or null.")
        .implementedBy("kind", List.of(type), TEXT)
        .example(type + "_TYPEOF('[1, 2]')", "array");
    family
        .function(type + "_ARRAY_LENGTH(json)", "The number of elements in the array.")
        .implementedBy("length", List.of(type), INTEGER)
        .example(type + "_ARRAY_LENGTH('[1, 2]')", "2");
    family
        .setReturning(type + "_ARRAY_ELEMENTS(json)", "A row for each element.")
        .implementedBy("elements", List.of(type), array)
        .example(type + "_ARRAY_ELEMENTS('[1, \"a\"]')", "1, \"a\"");
    family
        .setReturning(type + "_ARRAY_ELEMENTS_TEXT(json)", "A row for each element, as text.")
        .implementedBy("elementTexts", List.of(type), TEXT_ARRAY)
        .example(type + "_ARRAY_ELEMENTS_TEXT('[1, \"a\"]')", "1, a");
    family
        .setReturning(type + "_OBJECT_KEYS(json)", "A row for each key.")
        .implementedBy("keys", List.of(type), TEXT_ARRAY)
        .example(type + "_OBJECT_KEYS(" + OBJECT_EXAMPLE + ")", "pen, tags");
    family
        .setReturning(
            type + "_EACH(json)", "A row for each member, with the columns key and value.")
        .implementedBy("members", List.of(type), members)
        .example("value FROM " + type + "_EACH('{\"pen\": \"a\"}')", "\"a\"");
    family
        .setReturning(type + "_EACH_TEXT(json)", "A row for each member, with its value as text.")
        .implementedBy("memberTexts", List.of(type), TypeFamily.TEXT_MEMBERS)
        .example("value FROM " + type + "_EACH_TEXT('{\"pen\": \"a\"}')", "a");
  }

  public static @Nullable JsonValue member(JsonValue json, String key) {
    return json.get(key);
  }

  /** The element at an index. As in PostgreSQL, a jsonb scalar counts as an array of itself. */
  public static @Nullable JsonValue element(JsonValue json, int index) {
    return get(
        json instanceof Jsonb && json.kind().isScalar() ? List.of(json) : json.elements(), index);
  }

  public static @Nullable String memberText(JsonValue json, String key) {
    return textOf(member(json, key));
  }

  public static @Nullable String elementText(JsonValue json, int index) {
    return textOf(element(json, index));
  }

  public static @Nullable JsonValue step(JsonValue json, String keyOrIndex) {
    return at(json, keyOrIndex);
  }

  public static @Nullable JsonValue at(JsonValue json, String... path) {
    return at(json, new Tuple(path));
  }

  public static @Nullable JsonValue at(JsonValue json, Tuple path) {
    JsonValue found =
        path.size() == 0 && json instanceof JsonText written
            ? new JsonText(written.text().strip())
            : json;
    for (Object step : path.fields()) {
      if (found == null || step == null) {
        return null;
      }
      Integer index = found.kind() == Kind.ARRAY ? index((String) step) : null;
      found = index == null ? found.get((String) step) : get(found.elements(), index);
    }
    return found;
  }

  public static @Nullable String textAt(JsonValue json, String... path) {
    return textOf(at(json, path));
  }

  public static @Nullable String textAt(JsonValue json, Tuple path) {
    return textOf(at(json, path));
  }

  public static String kind(JsonValue json) {
    return json.kind().label();
  }

  public static int length(JsonValue json) {
    return require(json, Kind.ARRAY, "get the length of").elements().size();
  }

  public static Tuple elements(JsonValue json) {
    return new Tuple(require(json, Kind.ARRAY, "list the elements of").elements().toArray());
  }

  public static Tuple elementTexts(JsonValue json) {
    return new Tuple(
        elements(json).fields().stream().map(each -> textOf((JsonValue) each)).toArray());
  }

  public static Tuple keys(JsonValue json) {
    return new Tuple(membersOf(json).map(Map.Entry::getKey).toArray());
  }

  public static Bag members(JsonValue json) {
    return Bag.of(
        membersOf(json).map(member -> Tuple.of(member.getKey(), member.getValue())).toList());
  }

  public static Bag memberTexts(JsonValue json) {
    return Bag.of(
        membersOf(json)
            .map(member -> Tuple.of(member.getKey(), member.getValue().asText()))
            .toList());
  }

  /**
   * The text from which a column of JSON_TO_RECORD is cast.
   *
   * @param json whether the column, or each of its elements, is json or jsonb
   * @param array whether the column is an array
   */
  public static @Nullable String recordField(
      JsonValue object, String key, boolean json, boolean array) {
    JsonValue value = require(object, Kind.OBJECT, "make a row of").get(key);
    if (value == null || value.kind() == Kind.NULL) {
      return null;
    } else if (!array || value.kind() == Kind.STRING) {
      return json && !array ? value.toString() : value.asText();
    }
    List<@Nullable String> texts = new ArrayList<>();
    for (JsonValue element : require(value, Kind.ARRAY, "make an array of").elements()) {
      if (element.kind() == Kind.ARRAY) {
        throw SqlArrays.multidimensional();
      }
      texts.add(json && element.kind() != Kind.NULL ? element.toString() : element.asText());
    }
    return TypedValueFormatter.array(new Tuple(texts.toArray()), Object::toString, false);
  }

  /** The array index that a step of a path holds, or null if it is not an integer. */
  static @Nullable Integer index(String step) {
    return Ints.tryParse(step.stripLeading().replaceFirst("^\\+(?=\\d)", ""));
  }

  private static Stream<Map.Entry<String, JsonValue>> membersOf(JsonValue json) {
    return require(json, Kind.OBJECT, "list the keys of").members().stream();
  }

  /** Indexes count from 0, or back from -1. */
  private static @Nullable JsonValue get(List<JsonValue> elements, int index) {
    int position = index < 0 ? index + elements.size() : index;
    return position >= 0 && position < elements.size() ? elements.get(position) : null;
  }

  private static @Nullable String textOf(@Nullable JsonValue json) {
    return json == null ? null : json.asText();
  }

  private static JsonValue require(JsonValue json, Kind kind, String action) {
    if (json.kind() != kind) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "cannot " + action + " a JSON " + json.kind().label())
          .fix("keep only the rows where `JSONB_TYPEOF(x) = '" + kind.label() + "'`")
          .toException();
    }
    return json;
  }
}
