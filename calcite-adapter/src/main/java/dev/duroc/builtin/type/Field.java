package dev.duroc.builtin.type;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One field of a {@link Schema}. The result of an expression has no name. */
public record Field(@Nullable String name, PigType type) implements Serializable {
  public static Field unnamed(PigType type) {
    return new Field(null, type);
  }

  public Field withType(PigType newType) {
    return new Field(name, newType);
  }

  /** Returns the field as a JOIN or a FLATTEN names it: {@code prefix::name}. */
  public Field prefixed(@Nullable String prefix) {
    return name == null || prefix == null ? this : new Field(prefix + "::" + name, type);
  }

  @Override
  public String toString() {
    return name == null ? type.toString() : name + ": " + type;
  }
}
