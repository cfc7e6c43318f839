package dev.duroc.database.store;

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
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.RecordSink;
import dev.duroc.storage.transaction.FileTransaction;
import dev.duroc.storage.transaction.StagedFile;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Adds a file to a user's folder named by LOCATION, in the same layout as the existing files. */
final class ExternalFolderSink implements RecordSink {
  private static final Pattern ADDED = Pattern.compile("part-added-(\\d{6,18})(\\.\\w+)?");
  private static final Pattern PLAIN_NAME = Pattern.compile("(?i)[^.]*|.*\\.(csv|tsv|tbl|txt)");

  private final FileTransaction transaction;
  private final List<FileEntry> files;
  private final boolean replaces;
  private final StagedFile file;

  /**
   * Starts the new file. If it {@code replaces} the table's other data files, those go with the
   * same commit.
   */
  ExternalFolderSink(WriteTarget target, boolean replaces) {
    this.transaction = target.store().files();
    this.files = target.files();
    this.replaces = replaces;
    FileFormat.Table format = plainFormat(target.provider().table(), files);
    String header =
        format.header()
            ? formatterOf(target, /* replaces= */ true)
                .record(header(target.store().storage(), files, format))
            : "";
    file = transaction.create(target.path(), files);
    file.write(header.getBytes(UTF_8));
  }

  static RecordFormatter formatterOf(WriteTarget target, boolean replaces) {
    FileFormat.Table format = plainFormat(target.provider().table(), target.files());
    return new RecordFormatter(
        format.dialect().delimiter(),
        format.dialect().quoted(),
        format.skipsBlankRows() && !replaces);
  }

  @Override
  public void write(byte[] records, int from, int length) {
    file.write(records, from, length);
  }

  @Override
  public void finish() {
    file.install(nextName(files));
    if (replaces) {
      files.forEach(old -> transaction.delete(old.path()));
    }
  }

  @Override
  public void close() {
    file.close();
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
        && table.columns().stream().map(Table.Column::type).allMatch(ExternalFolderSink::isPlain)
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
