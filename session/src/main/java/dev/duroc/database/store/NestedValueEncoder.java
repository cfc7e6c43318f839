package dev.duroc.database.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.JsonText;
import dev.duroc.value.SqlClock;
import dev.duroc.value.Tuple;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the values of a {@link NestedColumnType}, whose scalars are assigned as a column's are.
 */
record NestedValueEncoder(TableDefinition table, Table.Column column, SqlClock clock) {
  /**
   * Fails unless one type can be assigned to the other. The fields of structs match by position.
   */
  RowEncoder.FieldEncoder between(DataType from, DataType to) {
    Function<Object, String> encoder = json(from, to);
    return value -> value == null ? null : encoder.apply(value);
  }

  private Function<Object, String> json(DataType from, DataType to) {
    if (from.kind().isScalar()
        && to.kind().isScalar()
        && (from.kind() == DataType.Kind.TEXT || to.entry().isAssignableFrom(from.entry()))) {
      FieldConverter converter =
          new FieldConverter(
              table.name(), column.name(), ColumnType.of(to), from.entry(), table.body().dialect());
      return value -> JsonText.ofString(requireNonNull(converter.convert(value, clock))).text();
    } else if (from.kind() == DataType.Kind.TEXT) {
      // It is the type of NULL too.
      return value -> {
        throw mismatch(from);
      };
    } else if (from.kind() == DataType.Kind.STRUCT
        && from.fields().size() == 1
        && to.kind() != from.kind()) {
      // Pig has an array as a bag of tuples of one field.
      Function<Object, String> only = json(from.element(), to);
      return tuple -> orNull(only, ((Tuple) tuple).get(0));
    } else if (from.kind() != to.kind()
        || from.kind().isScalar()
        || from.fields().size() != to.fields().size()) {
      throw mismatch(from);
    }
    List<Function<Object, String>> parts =
        Streams.zip(
                from.fields().stream(),
                to.fields().stream(),
                (source, target) -> json(source.type(), target.type()))
            .toList();
    return switch (to.kind()) {
      case STRUCT ->
          row ->
              IntStream.range(0, parts.size())
                  .mapToObj(i -> orNull(parts.get(i), ((Tuple) row).get(i)))
                  .collect(joining(",", "[", "]"));
      case LIST ->
          list ->
              FileValues.elements(list).stream()
                  .map(each -> orNull(parts.get(0), each))
                  .collect(joining(",", "[", "]"));
      default ->
          map ->
              ((Map<?, ?>) map)
                  .entrySet().stream()
                      .map(
                          each ->
                              JsonText.ofString(each.getKey().toString())
                                  + ":"
                                  + orNull(parts.get(0), each.getValue()))
                      .collect(joining(",", "{", "}"));
    };
  }

  private static String orNull(Function<Object, String> encoder, @Nullable Object value) {
    return value == null ? "null" : encoder.apply(value);
  }

  private DurocException mismatch(DataType from) {
    return WriteErrors.wrongType(column, "a value of type " + from);
  }
}
