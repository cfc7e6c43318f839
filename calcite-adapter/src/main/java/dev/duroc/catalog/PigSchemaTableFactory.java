package dev.duroc.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.SniffResult;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.SchemaJson;
import dev.duroc.catalog.sniffer.DialectDetector;
import dev.duroc.catalog.sniffer.FileSample;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.catalog.sniffer.TextFile;
import dev.duroc.diagnostic.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds the {@link Table} for files that Pig stored with {@code PigStorage('…', '-schema')}. */
final class PigSchemaTableFactory {
  private PigSchemaTableFactory() {}

  /** Returns the table, if its files have a {@code .pig_schema}. */
  static Optional<Table> describe(
      DataDirectory directory, TableFiles files, List<TextFile> texts, ReadOptions options) {
    try {
      return directory
          .metadata(files.path(), SchemaJson.FILE_NAME)
          .map(json -> describe(schema(json, files), files, texts, options));
    } catch (IOException e) {
      throw SnifferErrors.unreadable(files.path() + "/.pig_schema", e);
    }
  }

  private static Table describe(
      Schema schema, TableFiles files, List<TextFile> texts, ReadOptions options) {
    List<String> written =
        schema.withoutPrefixes().fields().stream()
            .map(field -> requireNonNullElse(field.name(), ""))
            .toList();
    List<Table.Column> columns = new ArrayList<>();
    for (String name : ColumnInference.names(written, schema.size())) {
      int position = columns.size();
      columns.add(
          new Table.Column(
              name,
              PigSchemaColumnType.columnType(schema.get(position).type()),
              true,
              position,
              Span.NOWHERE));
    }
    char delimiter =
        options
            .delimiter()
            .map(text -> text.charAt(0))
            .orElseGet(() -> delimiter(texts, schema.size()));
    FileFormat.Table format =
        new FileFormat.Table(
            CsvDialect.of(delimiter, false), schema.size(), false, false, false, SniffResult.NONE);
    return Table.of(files, null, format, columns, FileSample.NONE);
  }

  /**
   * Infers the delimiter, which Pig does not record: the first candidate that splits the sampled
   * rows into the schema's number of fields.
   */
  private static char delimiter(List<TextFile> texts, int width) {
    return Lists.charactersOf("\t\u0001,;|: ").stream()
        .filter(
            candidate ->
                texts.stream()
                    .limit(1)
                    .map(
                        text ->
                            DialectDetector.detect(
                                text, candidate.toString(), false, ReadOptions.NONE))
                    .allMatch(sample -> sample.usualWidth() == width))
        .findFirst()
        .orElse('\t');
  }

  private static Schema schema(String json, TableFiles files) {
    try {
      return SchemaJson.read(json);
    } catch (IllegalArgumentException e) {
      throw CatalogErrors.damagedSchema(files, String.valueOf(e.getMessage()));
    }
  }
}
