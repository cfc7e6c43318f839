package dev.duroc.catalog;

import com.google.common.collect.ImmutableSortedSet;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.SniffResult;
import dev.duroc.catalog.sniffer.FileSample;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.catalog.sniffer.SnifferState;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataTypeMerger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@link Table} for files that carry their own schema. Columns are matched by name.
 *
 * @param logicalTypes false to read dates, times and decimals as they are stored, as Pig's loaders
 *     do
 */
record BinaryTableFactory(DataDirectory directory, BinaryFormat format, boolean logicalTypes) {
  Table describe(TableFiles files, @Nullable TableDefinition definition) {
    List<Table.Column> columns = new ArrayList<>();
    if (definition == null) {
      for (DataType.Field field : mergedSchema(files).fields()) {
        columns.add(
            new Table.Column(
                field.name(), ColumnType.of(field.type()), true, columns.size(), Span.NOWHERE));
      }
    } else {
      definition
          .columns()
          .forEach(
              column ->
                  columns.add(
                      new Table.Column(
                          column.name(),
                          column.type(),
                          column.nullable(),
                          columns.size(),
                          column.span())));
    }
    List<String> names = columns.stream().map(Table.Column::name).toList();
    return Table.of(
        files,
        definition,
        new FileFormat.Binary(format, logicalTypes, names, SniffResult.NONE),
        columns,
        FileSample.NONE);
  }

  private DataType mergedSchema(TableFiles files) {
    // An empty file among others is one that a task created and had no rows for.
    List<DataDirectory.Entry> all =
        files.files().size() == 1 ? files.files() : files.nonEmptyFiles();
    List<DataType.Field> merged = new ArrayList<>();
    DataType previous = null;
    for (DataDirectory.Entry file : all) {
      Cancellation.check();
      DataType schema = directory.schemaOf(file.name(), format, logicalTypes);
      if (!schema.equals(previous)) {
        merge(schema, merged, file.name());
      }
      previous = schema;
    }
    if (merged.isEmpty()) {
      throw CatalogErrors.empty(files);
    }
    return DataType.struct(merged);
  }

  private static void merge(DataType schema, List<DataType.Field> merged, String file) {
    DataType known = DataType.struct(merged);
    if (schema.fields().size() > SnifferState.MAX_COLUMNS) {
      throw SnifferErrors.tooWide(file);
    } else if (Set.copyOf(schema.names()).size() < schema.fields().size()) {
      throw Diagnostic.unsupported("`" + file + "`, which has two columns of one name,")
          .toException();
    }
    if (!merged.isEmpty() && (hasNamesAlike(schema) || hasNamesAlike(known))) {
      throw Diagnostic.unsupported(
              "matching the columns of `" + file + "` with those of other files")
          .because("some names differ only in case")
          .toException();
    }
    for (DataType.Field field : schema.fields()) {
      int position = known.positionOf(field.name()).orElse(-1);
      if (position < 0) {
        merged.add(field);
      } else {
        DataType.Field old = merged.get(position);
        merged.set(
            position,
            new DataType.Field(
                old.name(),
                DataTypeMerger.merge(old.type(), field.type())
                    .orElseGet(
                        () ->
                            DataType.unsupported(
                                old.type()
                                    + " in some files and "
                                    + field.type()
                                    + " in others"))));
      }
    }
  }

  private static boolean hasNamesAlike(DataType schema) {
    return ImmutableSortedSet.copyOf(String.CASE_INSENSITIVE_ORDER, schema.names()).size()
        < schema.fields().size();
  }
}
