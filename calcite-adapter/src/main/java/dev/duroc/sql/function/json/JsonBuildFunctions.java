package dev.duroc.sql.function.json;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.NEVER_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.VARIADIC;
import static dev.duroc.sql.function.base.TypeFamily.ANY_AS_JSON;
import static dev.duroc.sql.function.base.TypeFamily.ARRAY;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.JSON;
import static dev.duroc.sql.function.base.TypeFamily.JSONB;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT_ARRAY;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.JsonSqlType;
import dev.duroc.value.JsonSyntax;
import dev.duroc.value.JsonText;
import dev.duroc.value.JsonValue;
import dev.duroc.value.JsonValue.Kind;
import dev.duroc.value.Jsonb;
import dev.duroc.value.Tuple;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that make json or jsonb. The spacing of json is PostgreSQL's for each function. */
public final class JsonBuildFunctions {
  private JsonBuildFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(JsonBuildFunctions.class, FunctionCategory.JSON);
    family
        .function("TO_JSON(value)", "The value as json. An array is an array, and a row an object.")
        .implementedBy("json", List.of(ANY_AS_JSON), JSON)
        .example("TO_JSON(ARRAY['a', 'b'])", "[\"a\",\"b\"]");
    family
        .function("TO_JSONB(value)", "The value as jsonb.")
        .implementedBy("jsonb", List.of(ANY_AS_JSON), JSONB)
        .example("TO_JSONB(ARRAY['a', 'b'])", "[\"a\", \"b\"]");
    family
        .function("ROW_TO_JSON(row [, pretty])", "The row as an object, or the array as an array.")
        .orCalled("ARRAY_TO_JSON")
        .implementedBy("json", List.of(ANY_AS_JSON, BOOLEAN), JSON)
        .optional(1)
        .example("ROW_TO_JSON(ROW(3, 'a'))", "{\"f1\":3,\"f2\":\"a\"}");
    for (TypeFamily type : List.of(JSON, JSONB)) {
      String method = type.label();
      family
          .function(type + "_BUILD_ARRAY(value, ...)", "An array of the values.")
          .implementedBy(
              method + "Array", List.of(ANY_AS_JSON), type, VARIADIC, ACCEPTS_NULLS, NEVER_NULL)
          .optional(1)
          .example(type + "_BUILD_ARRAY(3, 'a', NULL)", "[3, \"a\", null]");
      family
          .function(type + "_BUILD_OBJECT(key, value, ...)", "An object of the keys and values.")
          .implementedBy(
              method + "Object", List.of(ANY_AS_JSON), type, VARIADIC, ACCEPTS_NULLS, NEVER_NULL)
          .optional(1)
          .example(
              type + "_BUILD_OBJECT('pen', 3)", type == JSON ? "{\"pen\" : 3}" : "{\"pen\": 3}");
      family
          .overloads("$VARIADIC_" + type + "_BUILD_ARRAY")
          .implementedBy(method + "ArrayOf", List.of(ANY_AS_JSON), type);
      family
          .overloads("$VARIADIC_" + type + "_BUILD_OBJECT")
          .implementedBy(method + "ObjectOf", List.of(ANY_AS_JSON), type);
      family
          .function(
              type + "_OBJECT(keys [, values])",
              "An object of strings, from two arrays or from one in which they alternate.")
          .implementedBy(method + "OfStrings", List.of(TEXT_ARRAY, TEXT_ARRAY), type)
          .optional(1)
          .example(
              type + "_OBJECT('{pen,3}')", type == JSON ? "{\"pen\" : \"3\"}" : "{\"pen\": \"3\"}");
      family
          .function(
              type + "_STRIP_NULLS(json)", "The JSON without the members whose value is null.")
          .unary("stripNulls", type)
          .example(type + "_STRIP_NULLS('[{\"pen\": null}]')", "[{}]");
    }
    family
        .function("JSONB_PRETTY(json)", "The JSON as indented text.")
        .implementedBy("pretty", List.of(JSONB), TEXT)
        .example("LENGTH(JSONB_PRETTY('[1]'))", "9");
    return family;
  }

  public static JsonValue json(JsonValue value) {
    return JsonSqlType.JSON.of(value);
  }

  /** With {@code pretty}, starts a line for each part of the outermost level. */
  public static JsonValue json(JsonValue value, boolean pretty) {
    return !pretty || value.kind().isScalar()
        ? json(value)
        : join(value, ",\n ", part -> true, part -> part);
  }

  public static JsonValue jsonb(JsonValue value) {
    return Jsonb.of(value);
  }

  public static JsonValue jsonArray() {
    return new JsonText("[]");
  }

  public static JsonValue jsonArray(@Nullable JsonValue... values) {
    return new JsonText(
        Arrays.stream(values).map(String::valueOf).collect(joining(", ", "[", "]")));
  }

  public static JsonValue jsonbArray() {
    return jsonb(jsonArray());
  }

  public static JsonValue jsonbArray(@Nullable JsonValue... values) {
    return jsonb(jsonArray(values));
  }

  public static JsonValue jsonObject() {
    return new JsonText("{}");
  }

  public static JsonValue jsonObject(@Nullable JsonValue... keysAndValues) {
    if (keysAndValues.length % 2 != 0) {
      throw FunctionErrors.badArgument("the last key of the JSON object has no value");
    }
    return new JsonText(
        IntStream.range(0, keysAndValues.length / 2)
            .mapToObj(i -> member(keysAndValues[2 * i], keysAndValues[2 * i + 1]))
            .collect(joining(", ", "{", "}")));
  }

  public static JsonValue jsonbObject() {
    return jsonb(jsonObject());
  }

  public static JsonValue jsonbObject(@Nullable JsonValue... keysAndValues) {
    return jsonb(jsonObject(keysAndValues));
  }

  public static JsonValue jsonArrayOf(JsonValue arguments) {
    return jsonArray(spread(arguments));
  }

  public static JsonValue jsonbArrayOf(JsonValue arguments) {
    return jsonbArray(spread(arguments));
  }

  public static JsonValue jsonObjectOf(JsonValue arguments) {
    return jsonObject(spread(arguments));
  }

  public static JsonValue jsonbObjectOf(JsonValue arguments) {
    return jsonbObject(spread(arguments));
  }

  private static JsonValue[] spread(JsonValue arguments) {
    if (arguments.kind() != Kind.ARRAY) {
      throw FunctionErrors.badArgument("the argument after VARIADIC must be an array");
    }
    return arguments.elements().toArray(JsonValue[]::new);
  }

  public static JsonValue jsonOfStrings(Tuple keysAndValues) {
    return jsonObject(
        keysAndValues.fields().stream()
            .map(text -> text == null ? null : JsonText.ofString((String) text))
            .toArray(JsonValue[]::new));
  }

  public static JsonValue jsonOfStrings(Tuple keys, Tuple values) {
    if (keys.size() != values.size()) {
      throw FunctionErrors.badArgument(
          "the JSON object has " + keys.size() + " keys and " + values.size() + " values");
    }
    return jsonOfStrings(
        new Tuple(
            IntStream.range(0, 2 * keys.size())
                .mapToObj(i -> (i % 2 == 0 ? keys : values).get(i / 2))
                .toArray()));
  }

  public static JsonValue jsonbOfStrings(Tuple keysAndValues) {
    return jsonb(jsonOfStrings(keysAndValues));
  }

  public static JsonValue jsonbOfStrings(Tuple keys, Tuple values) {
    return jsonb(jsonOfStrings(keys, values));
  }

  /** The text of an object's member. Any scalar but null can be a key. */
  static String member(@Nullable JsonValue key, @Nullable JsonValue value) {
    String name = key == null || !key.kind().isScalar() ? null : key.asText();
    if (name == null) {
      throw FunctionErrors.badArgument(
          "the key of a JSON object cannot be NULL, an array or a row");
    }
    return JsonSyntax.quote(name) + " : " + value;
  }

  public static JsonValue stripNulls(JsonValue json) {
    JsonValue stripped = withoutNulls(json);
    return json instanceof Jsonb ? jsonb(stripped) : stripped;
  }

  private static JsonValue withoutNulls(JsonValue json) {
    return switch (json.kind()) {
      case ARRAY, OBJECT ->
          join(json, ",", value -> value.kind() != Kind.NULL, JsonBuildFunctions::withoutNulls);
      case STRING -> JsonText.ofString(requireNonNull(json.asText()));
      case NULL, NUMBER, BOOLEAN -> new JsonText(json.toString().strip());
    };
  }

  /** Rewrites an array's elements, or the values of those members of an object that are kept. */
  private static JsonValue join(
      JsonValue json,
      String separator,
      Predicate<JsonValue> keep,
      UnaryOperator<JsonValue> rewrite) {
    return new JsonText(
        json.kind() == Kind.ARRAY
            ? json.elements().stream()
                .map(each -> rewrite.apply(each).toString())
                .collect(joining(separator, "[", "]"))
            : json.members().stream()
                .filter(member -> keep.test(member.getValue()))
                .map(
                    member ->
                        JsonSyntax.quote(member.getKey()) + ":" + rewrite.apply(member.getValue()))
                .collect(joining(separator, "{", "}")));
  }

  public static String pretty(JsonValue json) {
    return Jsonb.of(json).toPrettyString();
  }
}
