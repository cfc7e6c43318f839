package dev.duroc.catalog;

import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.Findings;
import dev.duroc.catalog.survey.Preview;
import java.util.List;

/** Describes the tables whose rows Duroc wrote. Their form is known, so no file is looked into. */
final class OwnTables {
  private OwnTables() {}

  /** The folder that would hold a table of that name. */
  static String folder(List<DataDirectory.Entry> entries, String name) {
    return entries.stream()
        .filter(entry -> entry.directory() && entry.name().equalsIgnoreCase(name))
        .map(DataDirectory.Entry::name)
        .findFirst()
        .orElse(name);
  }

  static Table describe(Declaration declaration, String folder) {
    FileFormat.Table format =
        new FileFormat.Table(
            CsvDialect.of(declaration.storedDelimiter(), /* quoted= */ true),
            declaration.columns().size(),
            /* header= */ false,
            /* trailingDelimiter= */ false,
            /* skipsBlankRows= */ false,
            Findings.NONE);
    return new Table(
        declaration.name(),
        folder,
        /* glob= */ false,
        format,
        declaration.columns(),
        declaration.keys(),
        Preview.NONE);
  }
}
