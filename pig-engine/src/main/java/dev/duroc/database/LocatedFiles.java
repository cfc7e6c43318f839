package dev.duroc.database;

import com.google.common.collect.Comparators;
import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.storage.Draft;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;

/** Writes to the files of a user's that LOCATION names, in the layout that they have. */
final class LocatedFiles {
  private static final String ADDED = "part-added";
  private static final Pattern PLAIN_NAME = Pattern.compile("(?i)[^.]*|.*\\.(csv|tsv|tbl|txt)");

  private LocatedFiles() {}

  static Lines open(Target target, boolean replace, Step step) {
    Shelf shelf = target.shelf();
    Storage storage = shelf.storage();
    Table table = shelf.catalog().table(target.table());
    List<Entry> files = target.files();
    FileFormat.Table format = plainFormat(table, files);
    FilePath path = target.place().path();
    boolean folder = !files.get(0).path().equals(path);
    String extension = files.get(0).path().name().replaceFirst("^.*?(\\.\\w+)?$", "$1");
    FilePath file = folder ? path.child(ADDED + extension) : path;
    boolean extend = !replace && storage.find(file).filter(old -> old.size() > 0).isPresent();
    if (extend && !folder && format.findings().provisional()) {
      // Only its later rows may show that the file is not plain.
      target.rows(step).forEach(row -> {});
    }
    Draft draft = folder && replace ? Draft.ofFolder(storage, file) : Draft.of(storage, file);
    Lines lines = new Lines(draft, format.dialect().delimiter(), format.dialect().quoted());
    if (extend) {
      draft.copy(storage, file);
    } else if (format.header()) {
      lines.write(
          lines.format(table.columns().stream().map(Table.Column::name).toArray(String[]::new)));
    }
    return lines;
  }

  /** What is written must read back as it was meant, and no field that is there may be lost. */
  private static FileFormat.Table plainFormat(Table table, List<Entry> files) {
    if (table.format() instanceof FileFormat.Table format
        && format.dialect().isStandard()
        && format.dialect().nullText().isEmpty()
        && format.findings().framings().isEmpty()
        && format.width() == table.columns().size()
        && Comparators.isInOrder(table.columns(), Comparator.comparing(Table.Column::position))
        && table.columns().stream().map(Table.Column::type).allMatch(LocatedFiles::isPlain)
        && files.stream()
            .allMatch(
                file -> !file.isDirectory() && PLAIN_NAME.matcher(file.path().name()).matches())) {
      return format;
    }
    throw Diagnostic.unsupported("writing to files that are laid out like `" + table.path() + "`")
        .because("Duroc writes plain UTF-8 that has just the declared columns, in their order")
        .fix("copy the rows first: `CREATE TABLE copy AS SELECT * FROM " + table.name() + "`")
        .toException();
  }

  private static boolean isPlain(ColumnType type) {
    boolean fractional =
        type.name() == SqlTypeName.DECIMAL || SqlTypeName.APPROX_TYPES.contains(type.name());
    return type.notation().unit().isEmpty() && (!fractional || type.takesPlainFields());
  }
}
