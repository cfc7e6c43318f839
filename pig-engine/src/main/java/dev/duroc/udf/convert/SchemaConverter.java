package dev.duroc.udf.convert;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Lists;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import org.jspecify.annotations.Nullable;

/** Converts between Duroc's schemas and Pig's. */
public final class SchemaConverter {
  private static final ImmutableBiMap<TypeKind, Byte> CODES =
      ImmutableBiMap.<TypeKind, Byte>builder()
          .put(TypeKind.BOOLEAN, DataType.BOOLEAN)
          .put(TypeKind.INT, DataType.INTEGER)
          .put(TypeKind.LONG, DataType.LONG)
          .put(TypeKind.FLOAT, DataType.FLOAT)
          .put(TypeKind.DOUBLE, DataType.DOUBLE)
          .put(TypeKind.BIGINTEGER, DataType.BIGINTEGER)
          .put(TypeKind.BIGDECIMAL, DataType.BIGDECIMAL)
          .put(TypeKind.DATETIME, DataType.DATETIME)
          .put(TypeKind.CHARARRAY, DataType.CHARARRAY)
          .put(TypeKind.BYTEARRAY, DataType.BYTEARRAY)
          .put(TypeKind.TUPLE, DataType.TUPLE)
          .put(TypeKind.BAG, DataType.BAG)
          .put(TypeKind.MAP, DataType.MAP)
          .buildOrThrow();

  private SchemaConverter() {}

  public static org.apache.pig.impl.logicalLayer.schema.@Nullable Schema toPig(
      @Nullable Schema schema) {
    if (schema == null) {
      return null;
    }
    var converted = new org.apache.pig.impl.logicalLayer.schema.Schema();
    schema.fields().forEach(field -> converted.add(toPig(field)));
    return converted;
  }

  public static FieldSchema toPig(Field field) {
    FieldSchema converted =
        new FieldSchema(field.name(), requireNonNull(CODES.get(field.type().kind())));
    converted.schema = toPig(field.type().contents());
    return converted;
  }

  public static @Nullable Schema fromPig(
      org.apache.pig.impl.logicalLayer.schema.@Nullable Schema schema) {
    return schema == null
        ? null
        : Schema.of(Lists.transform(schema.getFields(), SchemaConverter::fromPig));
  }

  static Field fromPig(@Nullable FieldSchema field) {
    if (field == null) {
      return Field.unnamed(PigType.BYTEARRAY);
    }
    TypeKind kind = kindOf(field.type);
    Schema contents = kind.isComplex() ? fromPig(field.schema) : null;
    if (contents == null || contents.size() == 0) {
      return new Field(field.alias, PigType.of(kind));
    }
    Field first = contents.get(0);
    // Older code declares a bag with the fields of its tuples directly, with no tuple around them.
    boolean wrapped = contents.size() == 1 && first.type().is(TypeKind.TUPLE);
    return new Field(
        field.alias,
        switch (kind) {
          case TUPLE -> PigType.tuple(contents);
          case BAG -> wrapped ? new PigType(TypeKind.BAG, contents) : PigType.bag(contents);
          default -> PigType.map(first.type());
        });
  }

  /** Pig's null, unknown and error types may hold any value, so they map to bytearray. */
  public static TypeKind kindOf(byte code) {
    return CODES.inverse().getOrDefault(code, TypeKind.BYTEARRAY);
  }
}
