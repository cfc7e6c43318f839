package dev.duroc.algebra;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field of a file as a value of its column's type. The scanner reads text and plainly
 * written numbers and dates itself, and asks the parser about everything else. Implementations have
 * value equality.
 */
public interface FieldParser extends Serializable {
  /** The value of the bytes in {@code [from, to)}, or null if they are not one of this type. */
  @Nullable Object parse(byte[] bytes, int from, int to, RoutineContext context);

  /** The type as the user wrote it, for messages: {@code int}, {@code DECIMAL(8, 2)}. */
  String typeName();
}
