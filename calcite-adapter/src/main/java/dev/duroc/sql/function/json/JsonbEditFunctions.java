package dev.duroc.sql.function.json;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.JSONB;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT_ARRAY;

import com.google.common.collect.Iterables;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionDeclaration;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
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

/** The operators and functions that return a changed copy of jsonb. */
public final class JsonbEditFunctions {
  /** What is done at the end of a path. */
  private enum Edit {
    DELETE,
    REPLACE,
    REPLACE_OR_ADD,
    INSERT_BEFORE,
    INSERT_AFTER
  }

  private JsonbEditFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(JsonbEditFunctions.class, FunctionCategory.JSON);
    family.overloads("||").binary("concatenate", JSONB);
    family
        .function("JSONB_CONCAT(json, json)", "The same as the operator for joining JSONB.")
        .binary("concatenate", JSONB)
        .example("JSONB_CONCAT('[1]', '[2]')", "[1, 2]");
    FunctionDeclaration delete =
        family.function("JSONB_DELETE(json, key)", "The same as `json - key`.");
    delete.example("JSONB_DELETE('[4, 5]', 0)", "[5]");
    for (FunctionDeclaration removal : List.of(family.overloads("-"), delete)) {
      removal
          .implementedBy("remove", List.of(JSONB, TEXT), JSONB)
          .implementedBy("remove", List.of(JSONB, INTEGER), JSONB)
          .implementedBy("remove", List.of(JSONB, TEXT_ARRAY), JSONB);
    }
    family.overloads("#-").implementedBy("removeAt", List.of(JSONB, TEXT_ARRAY), JSONB);
    family
        .function("JSONB_DELETE_PATH(json, path)", "The same as `json #- path`.")
        .implementedBy("removeAt", List.of(JSONB, TEXT_ARRAY), JSONB)
        .example("JSONB_DELETE_PATH('[[4, 5]]', '{0,1}')", "[[4]]");
    family
        .function(
            "JSONB_SET_LAX(json, path, value [, add [, treatment]])",
            "Like JSONB_SET. For a NULL value it does use_json_null, delete_key, return_target or raise_exception.")
        .implementedBy(
            "setLax",
            List.of(JSONB, TEXT_ARRAY, JSONB, BOOLEAN, TEXT),
            JSONB,
            ACCEPTS_NULLS,
            MAY_BE_NULL)
        .optional(2)
        .example("JSONB_SET_LAX('[4, 5]', '{0}', NULL, TRUE, 'delete_key')", "[5]");
    family
        .function(
            "JSONB_SET(json, path, value [, add])",
            "The JSON with the value at that path replaced or, unless add is false, added.")
        .implementedBy("set", List.of(JSONB, TEXT_ARRAY, JSONB, BOOLEAN), JSONB)
        .optional(1)
        .example("JSONB_SET('{\"pens\": [1, 2]}', '{pens,0}', '9')", "{\"pens\": [9, 2]}");
    family
        .function(
            "JSONB_INSERT(json, path, value [, after])",
            "The JSON with the value inserted at that path.")
        .implementedBy("insert", List.of(JSONB, TEXT_ARRAY, JSONB, BOOLEAN), JSONB)
        .optional(1)
        .example("JSONB_INSERT('[1, 2]', '{1}', '9')", "[1, 9, 2]");
    return family;
  }

  /** Merges two objects. Anything else is joined as arrays, of one element if need be. */
  public static JsonValue concatenate(JsonValue left, JsonValue right) {
    return left.kind() == Kind.OBJECT && right.kind() == Kind.OBJECT
        ? Jsonb.object(Iterables.concat(left.members(), right.members()))
        : Jsonb.array(
            Stream.of(left, right)
                .flatMap(
                    side -> side.kind() == Kind.ARRAY ? side.elements().stream() : Stream.of(side))
                .toList());
  }

  public static JsonValue remove(JsonValue json, String key) {
    return remove(json, Tuple.of(key));
  }

  /** Removes these keys from an object, or these strings from an array. */
  public static JsonValue remove(JsonValue json, Tuple keys) {
    requireContainer(json);
    return json.kind() == Kind.OBJECT
        ? Jsonb.object(
            json.members().stream()
                .filter(member -> !keys.fields().contains(member.getKey()))
                .toList())
        : Jsonb.array(
            json.elements().stream()
                .filter(
                    each -> each.kind() != Kind.STRING || !keys.fields().contains(each.asText()))
                .toList());
  }

  public static JsonValue remove(JsonValue json, int index) {
    if (json.kind() == Kind.OBJECT) {
      throw FunctionErrors.badArgument("cannot remove a position from a JSON object");
    }
    return removeAt(json, Tuple.of(Integer.toString(index)));
  }

  public static JsonValue removeAt(JsonValue json, Tuple path) {
    return edit(json, path, Edit.DELETE, json);
  }

  public static JsonValue set(JsonValue json, Tuple path, JsonValue value) {
    return set(json, path, value, true);
  }

  public static JsonValue set(JsonValue json, Tuple path, JsonValue value, boolean add) {
    return edit(json, path, add ? Edit.REPLACE_OR_ADD : Edit.REPLACE, value);
  }

  public static @Nullable JsonValue setLax(
      @Nullable JsonValue json, @Nullable Tuple path, @Nullable JsonValue value) {
    return setLax(json, path, value, true);
  }

  public static @Nullable JsonValue setLax(
      @Nullable JsonValue json,
      @Nullable Tuple path,
      @Nullable JsonValue value,
      @Nullable Boolean add) {
    return setLax(json, path, value, add, "use_json_null");
  }

  public static @Nullable JsonValue setLax(
      @Nullable JsonValue json,
      @Nullable Tuple path,
      @Nullable JsonValue value,
      @Nullable Boolean add,
      @Nullable String treatment) {
    if (json == null || path == null || add == null) {
      return null;
    } else if (value != null && treatment != null) {
      return set(json, path, value, add);
    }
    return switch (String.valueOf(treatment)) {
      case "use_json_null" -> set(json, path, Jsonb.of(new JsonText("null")), add);
      case "delete_key" -> removeAt(json, path);
      case "return_target" -> json;
      case "raise_exception" -> throw FunctionErrors.badArgument("the new JSON value is NULL");
      default ->
          throw FunctionErrors.badArgument(
              "the treatment of NULL must be use_json_null, delete_key, return_target or raise_exception");
    };
  }

  public static JsonValue insert(JsonValue json, Tuple path, JsonValue value) {
    return insert(json, path, value, false);
  }

  public static JsonValue insert(JsonValue json, Tuple path, JsonValue value, boolean after) {
    return edit(json, path, after ? Edit.INSERT_AFTER : Edit.INSERT_BEFORE, value);
  }

  private static JsonValue edit(JsonValue json, Tuple path, Edit edit, JsonValue value) {
    requireContainer(json);
    boolean empty = json.elements().isEmpty() && json.members().isEmpty();
    return path.size() == 0 || (empty && !adds(edit))
        ? json
        : new PathEditor(path, edit, value).apply(json, 0);
  }

  private static boolean adds(Edit edit) {
    return edit != Edit.DELETE && edit != Edit.REPLACE;
  }

  private static void requireContainer(JsonValue json) {
    if (json.kind().isScalar()) {
      throw FunctionErrors.badArgument("cannot change a part of a JSON " + json.kind().label());
    }
  }

  /** Follows a path and edits its end. If an earlier step is missing, nothing changes. */
  private record PathEditor(Tuple path, Edit edit, JsonValue value) {
    JsonValue apply(JsonValue json, int level) {
      if (!(path.get(level) instanceof String step)) {
        throw FunctionErrors.badArgument("step " + (level + 1) + " of the path is NULL");
      }
      return json.kind() == Kind.OBJECT
          ? inObject(json, step, level)
          : json.kind() == Kind.ARRAY ? inArray(json, step, level) : json;
    }

    private JsonValue inObject(JsonValue json, String key, int level) {
      JsonValue old = json.get(key);
      if (level + 1 < path.size()) {
        return old == null ? json : with(json, key, apply(old, level + 1));
      } else if (old == null) {
        return adds(edit) ? with(json, key, value) : json;
      }
      return switch (edit) {
        case DELETE -> remove(json, key);
        case REPLACE, REPLACE_OR_ADD -> with(json, key, value);
        case INSERT_BEFORE, INSERT_AFTER ->
            throw Diagnostic.error(
                    ErrorCode.BAD_VALUE, "the JSON object already has the key `" + key + "`")
                .fix("replace its value with JSONB_SET")
                .toException();
      };
    }

    private static JsonValue with(JsonValue object, String key, JsonValue value) {
      return Jsonb.object(Iterables.concat(object.members(), List.of(Map.entry(key, value))));
    }

    private JsonValue inArray(JsonValue json, String step, int level) {
      Integer given = JsonAccessFunctions.index(step);
      if (given == null) {
        throw FunctionErrors.badArgument(
            "the step `" + step + "` into a JSON array is not an integer");
      }
      List<JsonValue> elements = new ArrayList<>(json.elements());
      int index = given < 0 ? given + elements.size() : given;
      boolean last = level + 1 == path.size();
      if (index < 0 || index >= elements.size()) {
        if (last && adds(edit)) {
          elements.add(index < 0 ? 0 : elements.size(), value);
        }
      } else if (!last) {
        elements.set(index, apply(elements.get(index), level + 1));
      } else {
        switch (edit) {
          case DELETE -> elements.remove(index);
          case REPLACE, REPLACE_OR_ADD -> elements.set(index, value);
          case INSERT_BEFORE -> elements.add(index, value);
          case INSERT_AFTER -> elements.add(index + 1, value);
        }
      }
      return Jsonb.array(elements);
    }
  }
}
