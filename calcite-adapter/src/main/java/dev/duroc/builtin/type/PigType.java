package dev.duroc.builtin.type;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A Pig Latin type. Every type is nullable.
 *
 * @param contents the fields of a tuple, or a single field for the tuples of a bag or the values of
 *     a map; null for a scalar, or if the contents are unknown
 */
public record PigType(TypeKind kind, @Nullable Schema contents) implements Serializable {
  public static final PigType BOOLEAN = of(TypeKind.BOOLEAN);
  public static final PigType INT = of(TypeKind.INT);
  public static final PigType LONG = of(TypeKind.LONG);
  public static final PigType FLOAT = of(TypeKind.FLOAT);
  public static final PigType DOUBLE = of(TypeKind.DOUBLE);
  public static final PigType BIGINTEGER = of(TypeKind.BIGINTEGER);
  public static final PigType BIGDECIMAL = of(TypeKind.BIGDECIMAL);
  public static final PigType DATETIME = of(TypeKind.DATETIME);
  public static final PigType CHARARRAY = of(TypeKind.CHARARRAY);
  public static final PigType BYTEARRAY = of(TypeKind.BYTEARRAY);

  /** The tuple, bag and map types with unknown contents. */
  public static final PigType TUPLE = of(TypeKind.TUPLE);

  public static final PigType BAG = of(TypeKind.BAG);
  public static final PigType MAP = of(TypeKind.MAP);

  public static PigType of(TypeKind kind) {
    return new PigType(kind, null);
  }

  /**
   * Returns a tuple type with the given fields. If there are none, as in {@code tuple()}, the
   * fields are unknown.
   */
  public static PigType tuple(@Nullable Schema fields) {
    return new PigType(TypeKind.TUPLE, fields == null || fields.size() == 0 ? null : fields);
  }

  public static PigType bag(@Nullable Schema fields) {
    return bag(null, fields);
  }

  public static PigType bag(@Nullable String tupleName, @Nullable Schema fields) {
    return new PigType(TypeKind.BAG, Schema.of(new Field(tupleName, tuple(fields))));
  }

  public static PigType map(PigType values) {
    return new PigType(TypeKind.MAP, Schema.of(Field.unnamed(values)));
  }

  public boolean is(TypeKind other) {
    return kind == other;
  }

  /** The type of a bag's tuples or of a map's values. */
  public PigType element() {
    if (contents != null) {
      return contents.get(0).type();
    }
    return kind == TypeKind.BAG ? TUPLE : BYTEARRAY;
  }

  /** The fields of a tuple or of a bag's tuples, if they are known. */
  public @Nullable Schema fields() {
    return switch (kind) {
      case TUPLE -> contents;
      case BAG -> element().contents;
      default -> null;
    };
  }

  /** The type as DESCRIBE prints it, which is also how a schema may declare it. */
  @Override
  public String toString() {
    String inside = contents == null ? "" : contents.toString();
    return switch (kind) {
      case TUPLE -> "(" + inside + ")";
      case BAG -> "{" + inside + "}";
      case MAP -> "map[" + inside + "]";
      default -> kind.toString();
    };
  }
}
