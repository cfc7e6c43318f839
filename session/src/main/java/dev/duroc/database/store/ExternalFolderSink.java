package dev.duroc.database.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.table.RecordSink;
import dev.duroc.storage.transaction.FileTransaction;
import dev.duroc.storage.transaction.StagedFile;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds a file to a user's folder named by LOCATION, in the same layout as the existing files. */
final class ExternalFolderSink implements RecordSink {
  private static final Pattern ADDED =
      Pattern.compile(TextLayout.ADDED_PREFIX + "(\\d{6,18})(\\.\\w+)?");
  private final FileTransaction transaction;
  private final List<FileEntry> files;
  private final boolean replaces;
  private final StagedFile file;
  private final String extension;

  /**
   * Starts the new file. If it {@code replaces} the table's other data files, those go with the
   * same commit.
   */
  ExternalFolderSink(WriteTarget target, boolean replaces) {
    this.transaction = target.store().files();
    this.files = target.files();
    this.replaces = replaces;
    TextLayout layout = layoutOf(target, replaces);
    extension = layout.extension();
    file = transaction.create(target.path(), files);
    file.write(layout.header().getBytes(UTF_8));
  }

  static TextLayout layoutOf(WriteTarget target, boolean replaces) {
    return TextLayout.like(
        target.provider().table(),
        target.table().columns().size(),
        target.files(),
        target.store().storage(),
        replaces);
  }

  @Override
  public void write(byte[] records, int from, int length) {
    file.write(records, from, length);
  }

  @Override
  public void finish() {
    file.install(nextName());
    if (replaces) {
      files.forEach(old -> transaction.delete(old.path()));
    }
  }

  @Override
  public void close() {
    file.close();
  }

  private String nextName() {
    long last =
        files.stream()
            .map(file -> ADDED.matcher(file.path().name()))
            .filter(Matcher::matches)
            .mapToLong(name -> Long.parseLong(name.group(1)))
            .max()
            .orElse(0);
    return String.format(Locale.ROOT, "%s%06d%s", TextLayout.ADDED_PREFIX, last + 1, extension);
  }
}
