package dev.duroc.catalog;

import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.SniffResult;
import dev.duroc.catalog.sniffer.FileSample;
import java.util.List;
import org.apache.commons.io.FilenameUtils;

/**
 * Builds the {@link Table} for rows that Duroc wrote. Their format is known, so no file is sniffed.
 */
final class ManagedTableFactory {
  private ManagedTableFactory() {}

  /** Whether Duroc wrote a file of text into a partition, in the layout of its own tables. */
  static boolean isPartOfPartition(String path) {
    return FilenameUtils.getName(path).startsWith(TableStorage.PART_PREFIX);
  }

  /** The folder that would hold a table of that name. */
  static String folder(List<DataDirectory.Entry> entries, String name) {
    return entries.stream()
        .filter(entry -> entry.directory() && entry.name().equalsIgnoreCase(name))
        .map(DataDirectory.Entry::name)
        .findFirst()
        .orElse(name);
  }

  static Table describe(TableDefinition definition, String folder) {
    FileFormat.Table format =
        new FileFormat.Table(
            CsvDialect.of(definition.storedDelimiter(), /* quoted= */ true),
            definition.columns().size(),
            /* header= */ false,
            /* trailingDelimiter= */ false,
            /* skipsBlankRows= */ false,
            SniffResult.NONE);
    return new Table(
        definition.name(),
        folder,
        /* glob= */ false,
        format,
        definition.columns().stream()
            .map(
                column ->
                    new Table.Column(
                        column.name(),
                        column.type().inManagedTable(),
                        column.nullable(),
                        column.position(),
                        column.span()))
            .toList(),
        definition.keys(),
        FileSample.NONE);
  }
}
