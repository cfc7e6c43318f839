package dev.duroc.sql.function.json;

import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.JSONB;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT_ARRAY;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.value.JsonValue;
import dev.duroc.value.JsonValue.Kind;
import dev.duroc.value.Jsonb;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators that test jsonb for containment and for keys. */
public final class JsonbSearchFunctions {
  private JsonbSearchFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(JsonbSearchFunctions.class, FunctionCategory.JSON);
    family.overloads("@>").implementedBy("contains", List.of(JSONB, JSONB), BOOLEAN);
    family.overloads("<@").implementedBy("isContainedIn", List.of(JSONB, JSONB), BOOLEAN);
    family
        .function("JSONB_CONTAINS(json, part)", "The same as `json @> part`.")
        .implementedBy("contains", List.of(JSONB, JSONB), BOOLEAN)
        .example("JSONB_CONTAINS('[1, 2]', '[2]')", "true");
    family
        .function("JSONB_CONTAINED(part, json)", "The same as `part <@ json`.")
        .implementedBy("isContainedIn", List.of(JSONB, JSONB), BOOLEAN)
        .example("JSONB_CONTAINED('[1, 2]', '[2]')", "false");
    family.overloads("?").sameAs("JSONB_EXISTS");
    family.overloads("?|").sameAs("JSONB_EXISTS_ANY");
    family.overloads("?&").sameAs("JSONB_EXISTS_ALL");
    family
        .function(
            "JSONB_EXISTS(json, key)",
            "Whether the text is a key or an element; the same as `json ? key`.")
        .implementedBy("has", List.of(JSONB, TEXT), BOOLEAN)
        .example("JSONB_EXISTS('{\"pen\": 3}', 'pen')", "true");
    family
        .function(
            "JSONB_EXISTS_ANY(json, keys)", "Whether any text of the array is a key or an element.")
        .implementedBy("hasAny", List.of(JSONB, TEXT_ARRAY), BOOLEAN)
        .example("JSONB_EXISTS_ANY('{\"pen\": 3}', '{pen,sty}')", "true");
    family
        .function(
            "JSONB_EXISTS_ALL(json, keys)",
            "Whether every text of the array is a key or an element.")
        .implementedBy("hasAll", List.of(JSONB, TEXT_ARRAY), BOOLEAN)
        .example("JSONB_EXISTS_ALL('{\"pen\": 3}', '{pen,sty}')", "false");
    return family;
  }

  /** Containment. Only at the top level does an array contain a bare scalar. */
  public static boolean contains(JsonValue json, JsonValue part) {
    boolean wraps = json.kind() == Kind.ARRAY && part.kind().isScalar();
    return containsAlike(json, wraps ? Jsonb.array(List.of(part)) : part);
  }

  public static boolean isContainedIn(JsonValue part, JsonValue json) {
    return contains(json, part);
  }

  private static boolean containsAlike(@Nullable JsonValue json, JsonValue part) {
    if (json == null || json.kind() != part.kind()) {
      return false;
    } else if (part.kind() == Kind.OBJECT) {
      return part.members().stream()
          .allMatch(member -> containsAlike(json.get(member.getKey()), member.getValue()));
    } else if (part.kind() == Kind.ARRAY) {
      return part.elements().stream()
          .allMatch(
              wanted -> json.elements().stream().anyMatch(each -> containsAlike(each, wanted)));
    }
    return ValueComparator.compare(json, part) == 0;
  }

  public static boolean has(JsonValue json, String key) {
    return json.get(key) != null
        || isString(json, key)
        || json.elements().stream().anyMatch(each -> isString(each, key));
  }

  public static boolean hasAny(JsonValue json, Tuple keys) {
    return keys.fields().stream().anyMatch(key -> key != null && has(json, (String) key));
  }

  public static boolean hasAll(JsonValue json, Tuple keys) {
    return keys.fields().stream().allMatch(key -> key == null || has(json, (String) key));
  }

  private static boolean isString(JsonValue json, String text) {
    return json.kind() == Kind.STRING && text.equals(json.asText());
  }
}
