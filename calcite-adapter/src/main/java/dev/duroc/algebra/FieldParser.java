package dev.duroc.algebra;

import dev.duroc.diagnostic.Diagnostic;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field of a file as a value of its column's type. The scanner reads text and plainly
 * written numbers and dates itself, and asks the parser about everything else. Implementations have
 * value equality.
 */
public interface FieldParser extends Serializable {
  /** The value of the bytes in {@code [from, to)}, or null if they are not one of this type. */
  @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context);

  /** The type as the user wrote it, for messages: {@code int}, {@code DECIMAL(8, 2)}. */
  String typeName();

  /** Whether the scanner may take text, and a number with a decimal point, at face value. */
  default boolean takesPlainFields() {
    return true;
  }

  /** Whether a field that is no value stands for the lack of one, as {@code N/A} does. */
  default boolean meansNull(String field) {
    return false;
  }

  /** The error for a field that could be two values. Its summary starts with {@code subject}. */
  default Optional<Diagnostic> ambiguity(String field, String subject) {
    return Optional.empty();
  }
}
