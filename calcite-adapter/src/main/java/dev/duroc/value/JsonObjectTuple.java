package dev.duroc.value;

import org.jspecify.annotations.Nullable;

/**
 * A row that was read from an object in a JSON file. It keeps the object's text, because its fields
 * do not show which keys were absent, or how a value was written. It compares by its fields alone.
 */
public final class JsonObjectTuple extends Tuple {
  private final JsonText source;

  public JsonObjectTuple(@Nullable Object[] fields, JsonText source) {
    super(fields);
    this.source = source;
  }

  public JsonText source() {
    return source;
  }
}
