package dev.duroc.format.avro;

import dev.duroc.sqltype.DataType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The type of an Avro schema, and the conversion of the library's values of it. */
record AvroColumn(DataType type, UnaryOperator<Object> conversion) {
  @Nullable Object valueOf(@Nullable Object datum) {
    return datum == null ? null : conversion.apply(datum);
  }
}
