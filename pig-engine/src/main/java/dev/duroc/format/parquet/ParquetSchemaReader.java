package dev.duroc.format.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet's groups as structs, lists and maps, by the format's rules for the shapes that
 * older writers gave them.
 */
record ParquetSchemaReader(PrimitiveMapper primitives) {
  ParquetColumn column(Type field) {
    return read(field, 0);
  }

  /** The type of a field in its group, where one that is repeated is a list. */
  static DataType typeInGroup(ParquetColumn column) {
    return column.field().isRepetition(Type.Repetition.REPEATED)
        ? DataType.list(column.type())
        : column.type();
  }

  /** Returns the receiver of a group, which passes on the values of its fields at its end. */
  static GroupConverter group(List<ParquetColumn> fields, Consumer<@Nullable Object[]> values) {
    return new GroupConverter() {
      private final List<List<Object>> received =
          Stream.<List<Object>>generate(ArrayList::new).limit(fields.size()).toList();
      private final List<Converter> converters =
          IntStream.range(0, fields.size())
              .mapToObj(i -> fields.get(i).converter().apply(received.get(i)::add))
              .toList();

      @Override
      public Converter getConverter(int field) {
        return converters.get(field);
      }

      @Override
      public void start() {
        received.forEach(List::clear);
      }

      @Override
      public void end() {
        @Nullable Object[] row = new Object[fields.size()];
        for (int i = 0; i < row.length; i++) {
          List<Object> all = received.get(i);
          row[i] =
              fields.get(i).field().isRepetition(Type.Repetition.REPEATED)
                  ? all
                  : Iterables.getFirst(all, null);
        }
        values.accept(row);
      }
    };
  }

  /** Converts what {@link #group} gives for a field to a value of {@link #typeInGroup}. */
  static @Nullable Object valueInGroup(ParquetColumn column, @Nullable Object received) {
    return received instanceof List<?> elements ? typeInGroup(column).listOf(elements) : received;
  }

  private ParquetColumn read(Type field, int depth) {
    DataType.checkDepth(depth);
    if (field.isPrimitive()) {
      PrimitiveMapping mapping = primitives.map(field.asPrimitiveType());
      return new ParquetColumn(
          field,
          mapping.type(),
          field.isRepetition(Type.Repetition.REPEATED) ? null : mapping,
          mapping::converter);
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
    Type repeated =
        group.getFieldCount() == 1 && group.getType(0).isRepetition(Type.Repetition.REPEATED)
            ? group.getType(0)
            : null;
    boolean isMap =
        annotation instanceof MapLogicalTypeAnnotation
            || annotation instanceof MapKeyValueTypeAnnotation;
    if (repeated != null
        && isMap
        && !repeated.isPrimitive()
        && repeated.asGroupType().getFieldCount() == 2) {
      return map(group, repeated.asGroupType(), depth);
    } else if (repeated != null && (isMap || annotation instanceof ListLogicalTypeAnnotation)) {
      return list(group, repeated, depth);
    }
    List<ParquetColumn> fields = fieldsOf(group, depth);
    DataType type =
        annotation == null
            ? FileValues.structType(
                Lists.transform(
                    fields, each -> new DataType.Field(each.field().getName(), typeInGroup(each))))
            : DataType.unsupported(annotation.toString());
    return column(
        group,
        type,
        fields,
        values -> {
          Arrays.setAll(values, i -> valueInGroup(fields.get(i), values[i]));
          return new Tuple(values);
        });
  }

  private ParquetColumn list(GroupType list, Type repeated, int depth) {
    if (isElement(repeated, list.getName())) {
      ParquetColumn element = read(repeated, depth + 1);
      return column(
          list,
          typeInGroup(element),
          List.of(element),
          values -> requireNonNull(valueInGroup(element, values[0])));
    }
    List<ParquetColumn> element = fieldsOf(repeated.asGroupType(), depth);
    DataType type = DataType.list(element.get(0).type());
    return ofEntries(
        list,
        type,
        element,
        entries -> type.listOf(entries.stream().map(entry -> entry.get(0)).toList()));
  }

  /** Whether a list's repeated field is the element itself, and not a group around it. */
  private boolean isElement(Type repeated, String listName) {
    return repeated.isPrimitive()
        || repeated.asGroupType().getFieldCount() != 1
        || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
        || repeated.getName().equals("array")
        || repeated.getName().equals(listName + "_tuple")
        || (primitives.wasWrittenByPig() && !repeated.getName().equals("list"));
  }

  private ParquetColumn map(GroupType map, GroupType entry, int depth) {
    List<ParquetColumn> parts = fieldsOf(entry, depth);
    DataType key = typeInGroup(parts.get(0));
    return ofEntries(
        map,
        FileValues.mapType(key, typeInGroup(parts.get(1))),
        parts,
        entries -> {
          Map<String, @Nullable Object> values = new LinkedHashMap<>();
          entries.forEach(
              each ->
                  values.put(
                      FileValues.mapKey(each.get(0), key),
                      valueInGroup(parts.get(1), each.get(1))));
          return values;
        });
  }

  /** A column whose only field is a repeated group of some parts. */
  private static ParquetColumn ofEntries(
      GroupType outer,
      DataType type,
      List<ParquetColumn> parts,
      Function<List<Tuple>, Object> build) {
    ParquetColumn entry = column(outer.getType(0), type, parts, Tuple::new);
    return column(
        outer,
        type,
        List.of(entry),
        values ->
            build.apply(
                ((List<?>) requireNonNull(values[0])).stream().map(Tuple.class::cast).toList()));
  }

  private static ParquetColumn column(
      Type group,
      DataType type,
      List<ParquetColumn> fields,
      Function<@Nullable Object[], Object> build) {
    return new ParquetColumn(
        group, type, null, parent -> group(fields, values -> parent.accept(build.apply(values))));
  }

  private List<ParquetColumn> fieldsOf(GroupType group, int depth) {
    return group.getFields().stream().map(field -> read(field, depth + 1)).toList();
  }
}
