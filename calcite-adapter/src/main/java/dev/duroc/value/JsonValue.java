package dev.duroc.value;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value of the type json or jsonb. Its parts have the same class as itself. {@code toString}
 * returns its JSON text.
 */
public sealed interface JsonValue extends Serializable permits JsonText, Jsonb {
  /** JSON's kinds of value, in the order in which jsonb sorts them. */
  enum Kind {
    NULL,
    STRING,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT;

    public boolean isScalar() {
      return this != ARRAY && this != OBJECT;
    }

    /** The name that JSON_TYPEOF returns. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Kind kind();

  /** The elements of an array. Any other value has none. */
  List<JsonValue> elements();

  /** The members of an object, in order. Any other value has none. */
  List<Map.Entry<String, JsonValue>> members();

  /** The value of an object's last member with this key, if there is one. */
  @Nullable JsonValue get(String key);

  /** The content of a string, null for JSON's null, or the JSON text of anything else. */
  @Nullable String asText();
}
