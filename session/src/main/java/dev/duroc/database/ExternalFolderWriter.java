package dev.duroc.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.records.CsvRecordReader;
import dev.duroc.records.TextDecoder;
import dev.duroc.storage.StagedFile;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Adds a file to a user's folder named by LOCATION, in the same layout as the existing files. */
final class ExternalFolderWriter {
  private static final Pattern ADDED = Pattern.compile("part-added-(\\d{6,18})(\\.\\w+)?");
  private static final Pattern PLAIN_NAME = Pattern.compile("(?i)[^.]*|.*\\.(csv|tsv|tbl|txt)");

  private ExternalFolderWriter() {}

  /**
   * Opens a writer for the new file. With {@code replace}, the table's other data files are deleted
   * once the new one is in place.
   */
  static CsvRowWriter open(WriteTarget target, boolean replace) {
    TableStore store = target.store();
    Storage storage = store.storage();
    Table table = store.catalog().table(target.table());
    List<FileEntry> files = target.files();
    FileFormat.Table format = plainFormat(table, files);
    @Nullable String @Nullable [] header = format.header() ? header(storage, files, format) : null;
    StagedFile file =
        StagedFile.beside(storage, target.location().path().child(nextName(files)), files);
    if (replace) {
      file.afterPublishing(
          () -> files.forEach(old -> storage.delete(old.path(), /* toTrash= */ false)));
    }
    CsvRowWriter writer =
        new CsvRowWriter(file, format.dialect().delimiter(), format.dialect().quoted());
    if (header != null) {
      writer.write(writer.format(header));
    }
    if (format.skipsBlankRows() && !replace) {
      writer.rejectBlankRows();
    }
    return writer;
  }

  /**
   * The header as spelt in the files, which may have {@code Unit Price} for the column {@code
   * unit_price}.
   */
  private static @Nullable String[] header(
      Storage storage, List<FileEntry> files, FileFormat.Table format) {
    FilePath first =
        files.stream().filter(file -> file.size() > 0).findFirst().orElseThrow().path();
    try (CsvRecordReader records =
        new CsvRecordReader(
            TextDecoder.open(storage.open(first), UTF_8.newDecoder(), 0),
            0,
            format.dialect(),
            false)) {
      return requireNonNull(records.next()).subList(0, format.width()).toArray(String[]::new);
    } catch (IOException e) {
      throw SnifferErrors.unreadable(first.name(), e);
    }
  }

  private static String nextName(List<FileEntry> files) {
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

  /**
   * Returns the table's format, and fails unless written rows would read back unchanged and no
   * existing field would be lost.
   */
  private static FileFormat.Table plainFormat(Table table, List<FileEntry> files) {
    if (table.format() instanceof FileFormat.Table format
        && format.dialect().isStandard()
        && format.dialect().nullText().isEmpty()
        && format.sniffResult().rowRanges().isEmpty()
        && format.width() == table.columns().size()
        && Comparators.isInOrder(table.columns(), Comparator.comparing(Table.Column::position))
        && table.columns().stream().map(Table.Column::type).allMatch(ExternalFolderWriter::isPlain)
        && files.stream()
            .allMatch(
                file -> !file.isDirectory() && PLAIN_NAME.matcher(file.path().name()).matches())) {
      return format;
    }
    throw Diagnostic.unsupported("writing to files that are laid out like `" + table.path() + "`")
        .because("Duroc writes plain UTF-8 that has just the declared columns, in their order")
        .fix(WriteErrors.copyAdvice(table.name()))
        .toException();
  }

  private static boolean isPlain(ColumnType type) {
    boolean fractional =
        type.name() == SqlTypeName.DECIMAL || SqlTypeName.APPROX_TYPES.contains(type.name());
    return type.notation().unit().isEmpty() && (!fractional || type.allowsDirectParsing());
  }
}
