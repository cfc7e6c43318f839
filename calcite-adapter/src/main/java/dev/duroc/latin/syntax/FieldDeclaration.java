package dev.duroc.latin.syntax;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** One field of an AS clause: {@code name}, {@code name:type} or {@code type}. */
public record FieldDeclaration(Span span, @Nullable String name, @Nullable PigType type) {
  /** Creates a declaration with no source position. */
  public static FieldDeclaration of(String name, @Nullable PigType type) {
    return new FieldDeclaration(Span.NOWHERE, name, type);
  }

  /** The field as a LOAD declares it: a bytearray if no type is given. */
  public Field toField() {
    return new Field(name, requireNonNullElse(type, PigType.BYTEARRAY));
  }
}
