package dev.duroc.builtin;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FieldParser;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.builtin.type.PigType;
import dev.duroc.value.Bytes;
import org.jspecify.annotations.Nullable;

/** Parses a field of a file as the type that a LOAD declared. This is the cast from bytearray. */
public record PigFieldParser(PigType type) implements FieldParser {
  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    return read(type, bytes, from, to, context);
  }

  /**
   * Parses a field for SQL. Unlike in Pig, a tuple is not lost when a tuple, a bag or a map inside
   * it is null.
   */
  public @Nullable Object parseAsStored(byte[] bytes, int from, int to, FunctionContext context) {
    return type.kind().isComplex()
        ? new ComplexValueParser(bytes, from, to, context).readAsStored(type)
        : parse(bytes, from, to, context);
  }

  static @Nullable Object read(
      PigType type, byte[] bytes, int from, int to, FunctionContext context) {
    return switch (type.kind()) {
      case CHARARRAY -> new String(bytes, from, to - from, UTF_8);
      case INT -> PigNumberParser.toInt(bytes, from, to);
      case LONG -> PigNumberParser.toLong(bytes, from, to, true);
      case DOUBLE -> PigNumberParser.toDouble(bytes, from, to);
      case TUPLE, BAG, MAP -> new ComplexValueParser(bytes, from, to, context).read(type);
      default -> PigCasts.convert(type, context, Bytes.copyOf(bytes, from, to));
    };
  }

  @Override
  public String typeName() {
    return type.kind().toString();
  }
}
