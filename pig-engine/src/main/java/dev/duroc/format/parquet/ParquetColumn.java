package dev.duroc.format.parquet;

import dev.duroc.sqltype.DataType;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A field of a file's schema, and how its values are read.
 *
 * @param flat the mapping of a primitive that is not repeated, or else null
 * @param converter creates the library's receiver of the field's values, which passes each one on
 */
record ParquetColumn(
    Type field,
    DataType type,
    @Nullable PrimitiveMapping flat,
    Function<Consumer<Object>, Converter> converter) {}
