package dev.duroc.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.survey.SurveyErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.records.CsvRecords;
import dev.duroc.records.Decoding;
import dev.duroc.storage.Draft;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Storage;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Adds a file to a user's folder at a LOCATION, in the layout of the files that are there. */
final class LocatedFiles {
  private static final Pattern ADDED = Pattern.compile("part-added-(\\d{6,18})(\\.\\w+)?");
  private static final Pattern PLAIN_NAME = Pattern.compile("(?i)[^.]*|.*\\.(csv|tsv|tbl|txt)");

  private LocatedFiles() {}

  /**
   * With {@code replace}, the table's other data files are deleted once the new one is in place.
   */
  static Lines open(Target target, boolean replace) {
    Shelf shelf = target.shelf();
    Storage storage = shelf.storage();
    Table table = shelf.catalog().table(target.table());
    List<Entry> files = target.files();
    FileFormat.Table format = plainFormat(table, files);
    @Nullable String @Nullable [] header = format.header() ? header(storage, files, format) : null;
    Draft draft = Draft.beside(storage, target.place().path().child(nextName(files)), files);
    if (replace) {
      draft.afterPublishing(
          () -> files.forEach(old -> storage.delete(old.path(), /* toTrash= */ false)));
    }
    Lines lines = new Lines(draft, format.dialect().delimiter(), format.dialect().quoted());
    if (header != null) {
      lines.write(lines.format(header));
    }
    if (format.skipsBlankRows() && !replace) {
      lines.refuseBlankRows();
    }
    return lines;
  }

  /** The header as the files spell it, which may be {@code Unit Price} for {@code unit_price}. */
  private static @Nullable String[] header(
      Storage storage, List<Entry> files, FileFormat.Table format) {
    FilePath first =
        files.stream().filter(file -> file.size() > 0).findFirst().orElseThrow().path();
    try (CsvRecords records =
        new CsvRecords(
            Decoding.open(storage.open(first), UTF_8.newDecoder(), 0),
            0,
            format.dialect(),
            false)) {
      return requireNonNull(records.next()).subList(0, format.width()).toArray(String[]::new);
    } catch (IOException e) {
      throw SurveyErrors.unreadable(first.name(), e);
    }
  }

  private static String nextName(List<Entry> files) {
    long last =
        files.stream()
            .map(file -> ADDED.matcher(file.path().name()))
            .filter(Matcher::matches)
            .mapToLong(name -> Long.parseLong(name.group(1)))
            .max()
            .orElse(0);
    String extension = files.get(0).path().name().replaceFirst("^.*?(\\.\\w+)?$", "$1");
    return String.format(Locale.ROOT, "part-added-%06d%s", last + 1, extension);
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
        .fix(WriteErrors.makeCopy(table.name()))
        .toException();
  }

  private static boolean isPlain(ColumnType type) {
    boolean fractional =
        type.name() == SqlTypeName.DECIMAL || SqlTypeName.APPROX_TYPES.contains(type.name());
    return type.notation().unit().isEmpty() && (!fractional || type.takesPlainFields());
  }
}
