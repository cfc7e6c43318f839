package dev.duroc.algebra;

import dev.duroc.diagnostic.Diagnostic;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Parses one field of a file as a value of its column's type. The scanner handles strings and
 * plainly formatted numbers and dates itself, and calls the parser for everything else.
 * Implementations have value equality.
 */
public interface FieldParser extends Serializable {
  /**
   * Parses the bytes in {@code [from, to)}. Returns null if they are not a valid value of this
   * type.
   */
  @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context);

  /** The type as the user wrote it, for messages: {@code int}, {@code DECIMAL(8, 2)}. */
  String typeName();

  /**
   * Whether the scanner may read strings, and numbers with a decimal point, directly without
   * calling this parser.
   */
  default boolean allowsDirectParsing() {
    return true;
  }

  /** Whether the parser drops the spaces at the end of a string. */
  default boolean isPadded() {
    return false;
  }

  /** Whether a field that does not parse is a marker for a missing value, such as {@code N/A}. */
  default boolean meansNull(String field) {
    return false;
  }

  /**
   * Returns the error for a field that could be read as two different values. Its summary starts
   * with {@code subject}.
   */
  default Optional<Diagnostic> ambiguity(String field, String subject) {
    return Optional.empty();
  }
}
