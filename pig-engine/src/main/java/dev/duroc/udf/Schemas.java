package dev.duroc.udf;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Lists;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import org.jspecify.annotations.Nullable;

/** Turns Duroc's schemas into Pig's, and back. */
final class Schemas {
  private static final ImmutableBiMap<Kind, Byte> CODES =
      ImmutableBiMap.<Kind, Byte>builder()
          .put(Kind.BOOLEAN, DataType.BOOLEAN)
          .put(Kind.INT, DataType.INTEGER)
          .put(Kind.LONG, DataType.LONG)
          .put(Kind.FLOAT, DataType.FLOAT)
          .put(Kind.DOUBLE, DataType.DOUBLE)
          .put(Kind.BIGINTEGER, DataType.BIGINTEGER)
          .put(Kind.BIGDECIMAL, DataType.BIGDECIMAL)
          .put(Kind.DATETIME, DataType.DATETIME)
          .put(Kind.CHARARRAY, DataType.CHARARRAY)
          .put(Kind.BYTEARRAY, DataType.BYTEARRAY)
          .put(Kind.TUPLE, DataType.TUPLE)
          .put(Kind.BAG, DataType.BAG)
          .put(Kind.MAP, DataType.MAP)
          .buildOrThrow();

  private Schemas() {}

  static org.apache.pig.impl.logicalLayer.schema.@Nullable Schema toPig(@Nullable Schema schema) {
    if (schema == null) {
      return null;
    }
    var converted = new org.apache.pig.impl.logicalLayer.schema.Schema();
    schema.fields().forEach(field -> converted.add(toPig(field)));
    return converted;
  }

  static FieldSchema toPig(Field field) {
    FieldSchema converted =
        new FieldSchema(field.name(), requireNonNull(CODES.get(field.type().kind())));
    converted.schema = toPig(field.type().contents());
    return converted;
  }

  static @Nullable Schema fromPig(org.apache.pig.impl.logicalLayer.schema.@Nullable Schema schema) {
    return schema == null ? null : Schema.of(Lists.transform(schema.getFields(), Schemas::fromPig));
  }

  static Field fromPig(@Nullable FieldSchema field) {
    if (field == null) {
      return Field.unnamed(PigType.BYTEARRAY);
    }
    Kind kind = kindOf(field.type);
    Schema contents = kind.isComplex() ? fromPig(field.schema) : null;
    if (contents == null || contents.size() == 0) {
      return new Field(field.alias, PigType.of(kind));
    }
    Field first = contents.get(0);
    // Older code gives a bag the fields of its tuples, with no tuple round them.
    boolean wrapped = contents.size() == 1 && first.type().is(Kind.TUPLE);
    return new Field(
        field.alias,
        switch (kind) {
          case TUPLE -> PigType.tuple(contents);
          case BAG -> wrapped ? new PigType(Kind.BAG, contents) : PigType.bag(contents);
          default -> PigType.map(first.type());
        });
  }

  /** What Pig calls null, unknown or an error may hold any value, as a bytearray may. */
  static Kind kindOf(byte code) {
    return CODES.inverse().getOrDefault(code, Kind.BYTEARRAY);
  }
}
