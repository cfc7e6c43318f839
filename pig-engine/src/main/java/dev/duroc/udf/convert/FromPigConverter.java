package dev.duroc.udf.convert;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.builtin.PigCasts;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.udf.spec.UdfErrors;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Converts values from Pig's API to Duroc's. Everything is copied, since user code often reuses the
 * objects that it returns.
 *
 * <p>Pig never checks a value against its declared type, but Duroc's generated code relies on that
 * type. So a value of another type is converted if it would still print the same, which is all that
 * Pig could do with it, and is otherwise a {@link Mismatch}.
 */
public record FromPigConverter(FunctionContext context) {
  /**
   * A value that does not have its declared type. The message completes the phrase "it returned".
   */
  public static final class Mismatch extends RuntimeException {
    private static final long serialVersionUID = 1;

    Mismatch(String message) {
      super(message);
    }
  }

  public @Nullable Object any(@Nullable Object value) {
    return as(PigType.BYTEARRAY, value);
  }

  public @Nullable Object as(PigType type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    TypeKind kind = kindOf(value);
    if (kind != type.kind() && !type.is(TypeKind.BYTEARRAY)) {
      return convertIfSameText(type, kind, requireNonNull(any(value)));
    }
    return switch (kind) {
      case BYTEARRAY -> bytes(value);
      case TUPLE -> tuple(type.fields(), (org.apache.pig.data.Tuple) value);
      case BAG -> bag(type.fields(), (DataBag) value);
      case MAP -> map(type.element(), (Map<?, ?>) value);
      default -> value;
    };
  }

  private static TypeKind kindOf(Object value) {
    if (value instanceof String) {
      return TypeKind.CHARARRAY;
    } else if (value instanceof DataByteArray || value instanceof byte[]) {
      return TypeKind.BYTEARRAY;
    } else if (value instanceof org.apache.pig.data.Tuple) {
      return TypeKind.TUPLE;
    } else if (value instanceof DataBag) {
      return TypeKind.BAG;
    } else if (value instanceof Map) {
      return TypeKind.MAP;
    }
    TypeKind kind = SchemaConverter.kindOf(DataType.findType(value));
    if (kind == TypeKind.BYTEARRAY) {
      throw new Mismatch("a " + value.getClass().getName() + ", which is none of Pig's types");
    }
    return kind;
  }

  private Object convertIfSameText(PigType type, TypeKind kind, Object value) {
    Object converted = PigCasts.convert(type, context, value);
    if (converted == null || !PigValueFormatter.of(converted).equals(PigValueFormatter.of(value))) {
      throw new Mismatch(
          "the "
              + kind
              + " "
              + UdfErrors.show(value)
              + " in place of "
              + type.kind().withArticle());
    }
    return converted;
  }

  private static Bytes bytes(Object value) {
    byte[] bytes = value instanceof DataByteArray wrapped ? wrapped.get() : (byte[]) value;
    return new Bytes(bytes == null ? new byte[0] : bytes.clone());
  }

  Tuple tuple(@Nullable Schema schema, org.apache.pig.data.Tuple tuple) {
    List<?> fields = tuple.getAll();
    if (schema != null && fields.size() > schema.size()) {
      throw new Mismatch("a tuple of " + fields.size() + " fields in place of (" + schema + ")");
    }
    @Nullable Object[] converted = new Object[fields.size()];
    for (int i = 0; i < converted.length; i++) {
      converted[i] = as(schema == null ? PigType.BYTEARRAY : schema.get(i).type(), fields.get(i));
    }
    return new Tuple(converted);
  }

  private Bag bag(@Nullable Schema schema, DataBag bag) {
    Optional<Bag> own =
        schema == null && bag instanceof DataBagAdapter view ? view.unchanged() : Optional.empty();
    if (own.isPresent()) {
      return own.get();
    }
    Bag.Builder converted = context.newBag();
    for (org.apache.pig.data.Tuple tuple : bag) {
      if (tuple == null) {
        throw new Mismatch("a bag that holds null in place of a tuple");
      }
      converted.add(tuple(schema, tuple));
    }
    return converted.build();
  }

  private Map<String, @Nullable Object> map(PigType values, Map<?, ?> map) {
    Map<String, @Nullable Object> converted = new HashMap<>();
    map.forEach((key, value) -> converted.put(String.valueOf(key), as(values, value)));
    return converted;
  }
}
