package dev.duroc.storage.table;

import com.google.common.collect.Lists;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.StagedFile;
import dev.duroc.storage.StagedOutput;
import dev.duroc.storage.StagingNames;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder in which Duroc stores a table's rows. The layout is guaranteed to users, and is
 * documented in docs/statements.md.
 *
 * <pre>
 * _duroc                    is empty, and marks the folder as created by Duroc
 * part-000002-000000.csv    the first part of generation 2
 * part-000002-000001.csv    rows that were added later
 * </pre>
 *
 * <p>The table's rows are those of the highest generation, and every change is one rename. Rows are
 * appended as a new part or, while the last part is small, by replacing it with a longer copy. Rows
 * are replaced by writing the first part of the next generation, after which older generations are
 * deleted. Writers must hold the {@link WriteLock}.
 */
public final class TableFolder {
  private static final String MARKER = "_duroc";
  private static final Pattern PART = Pattern.compile("part-(\\d{6,18})-(\\d{6,18})(\\.[ct]sv)?");

  /** The last part is copied on each append until it has this many bytes. */
  private static final long FULL_PART_BYTES = 256 << 10;

  private record Part(long generation, long number, FileEntry file) {}

  private final Storage storage;
  private final FilePath path;

  public TableFolder(Storage storage, FilePath path) {
    this.storage = storage;
    this.path = path;
  }

  /** Whether the folder exists and was created by Duroc. */
  public boolean exists() {
    return path.isValid()
        && storage.find(path).filter(FileEntry::isDirectory).isPresent()
        && marker().exists();
  }

  /** Whether the path does not exist, or is a folder that contains no data. */
  public boolean isVacant() {
    return storage.find(path).map(entry -> entry.isDirectory() && files().isEmpty()).orElse(true);
  }

  /**
   * Returns the files that now hold the rows, in order: the parts, and then any files that Duroc
   * did not write.
   */
  public List<FileEntry> files() {
    List<FileEntry> entries = entries();
    return Stream.concat(current(entries).stream().map(Part::file), foreignFiles(entries).stream())
        .toList();
  }

  /** Returns the data files in the folder that Duroc did not write. */
  public List<FileEntry> foreignFiles() {
    return foreignFiles(entries());
  }

  /** Starts a file whose rows are appended to the table when it is published. */
  public StagedFile append(char delimiter) {
    List<FileEntry> entries = entries();
    List<Part> parts = current(entries);
    if (parts.isEmpty()) {
      return replace(delimiter);
    }
    deleteLeftovers(entries);
    Part last = parts.get(parts.size() - 1);
    if (isFull(last.file())) {
      FilePath next = part(last.generation(), last.number() + 1, delimiter);
      return StagedFile.beside(storage, next, List.of(last.file()));
    }
    StagedFile file = StagedFile.of(storage, last.file().path());
    file.copy(storage, last.file().path());
    return file;
  }

  /** Starts a file that replaces all the parts when it is published. The folder need not exist. */
  public StagedFile replace(char delimiter) {
    if (storage.find(path).isEmpty()) {
      StagedOutput folder = storage.stage(path);
      try {
        folder.createFile(path.child(MARKER)).close();
      } catch (IOException e) {
        folder.close();
        throw folder.failure(e);
      }
      return new StagedFile(folder, part(1, 0, delimiter));
    }
    if (!marker().exists()) {
      marker().write("");
    }
    List<FileEntry> entries = entries();
    FilePath first = part(newest(entries) + 1, 0, delimiter);
    StagedFile file =
        StagedFile.beside(storage, first, Lists.transform(current(entries), Part::file));
    file.afterPublishing(() -> deleteLeftovers(entries()));
    return file;
  }

  /** Deletes the folder or, if it also contains other files, only the files that Duroc wrote. */
  public void delete() {
    storage.checkAccess(path, AccessControl.Access.WRITE);
    List<FileEntry> entries = entries();
    if (entries.stream().allMatch(TableFolder::isOwn)) {
      // Renaming it to a hidden name removes it atomically, however long deleting its files then
      // takes.
      FilePath hidden = StagingNames.newIn(path.parent());
      storage.changeUnchecked("delete", path, store -> store.rename(path, hidden));
      storage.changeUnchecked("delete", hidden, store -> store.delete(hidden));
    } else {
      Lists.reverse(entries).stream().filter(TableFolder::isOwn).forEach(this::delete);
    }
  }

  /** Deletes older generations, and the staged files of a process that was killed. */
  private void deleteLeftovers(List<FileEntry> entries) {
    storage.checkAccess(path, AccessControl.Access.WRITE);
    long newest = newest(entries);
    parts(entries).filter(part -> part.generation() < newest).map(Part::file).forEach(this::delete);
    // Only the holder of the lock stages files here, but any STORE may have a staging folder.
    entries.stream()
        .filter(entry -> StagingNames.isStagingPath(entry.path()) && !entry.isDirectory())
        .forEach(this::delete);
  }

  private void delete(FileEntry entry) {
    storage.changeUnchecked("delete", entry.path(), store -> store.delete(entry.path()));
  }

  private MetadataFile marker() {
    return new MetadataFile(storage, path, path.child(MARKER));
  }

  private List<FileEntry> entries() {
    return storage.find(path).isEmpty() ? List.of() : storage.allChildren(path);
  }

  private FilePath part(long generation, long number, char delimiter) {
    String extension = delimiter == ',' ? ".csv" : delimiter == '\t' ? ".tsv" : "";
    return path.child(
        String.format(Locale.ROOT, "part-%06d-%06d%s", generation, number, extension));
  }

  /** Whether a part is too large to be replaced by a longer copy. */
  static boolean isFull(FileEntry part) {
    return part.size() >= FULL_PART_BYTES;
  }

  /** Returns the generation of a part file, or 0 for any other file. */
  static long generationOf(FileEntry file) {
    return newest(List.of(file));
  }

  private static long newest(List<FileEntry> entries) {
    return parts(entries).mapToLong(Part::generation).max().orElse(0);
  }

  private static List<Part> current(List<FileEntry> entries) {
    long newest = newest(entries);
    return parts(entries)
        .filter(part -> part.generation() == newest)
        .sorted(Comparator.comparingLong(Part::number))
        .toList();
  }

  private static Stream<Part> parts(List<FileEntry> entries) {
    return entries.stream()
        .mapMulti(
            (entry, found) -> {
              Matcher name = PART.matcher(entry.path().name());
              if (name.matches()) {
                found.accept(
                    new Part(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)), entry));
              }
            });
  }

  private static List<FileEntry> foreignFiles(List<FileEntry> entries) {
    return entries.stream().filter(entry -> !entry.isHidden() && !isOwn(entry)).toList();
  }

  private static boolean isOwn(FileEntry entry) {
    String name = entry.path().name();
    return name.equals(MARKER)
        || PART.matcher(name).matches()
        || StagingNames.isStagingPath(entry.path());
  }
}
