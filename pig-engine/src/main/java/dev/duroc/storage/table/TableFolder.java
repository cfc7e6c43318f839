package dev.duroc.storage.table;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.StagingNames;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.transaction.FileTransaction;
import dev.duroc.storage.transaction.RetiredFiles;
import dev.duroc.storage.transaction.TransactionNames;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder in which Duroc stores a table's rows. The layout is guaranteed to users, and is
 * documented in docs/transactions.md.
 *
 * <pre>
 * _duroc                    is empty, and marks the folder as created by Duroc
 * part-000001-000000.csv    the first part of generation 1
 * part-000001-000001.csv    the second
 * </pre>
 *
 * <p>The table's rows are those of the highest generation. Only a crash of version 1 of the stored
 * form leaves more than one.
 */
public final class TableFolder {
  private static final String MARKER = "_duroc";
  private static final Pattern PART = Pattern.compile("part-(\\d{6,18})-(\\d{6,18})(\\.[ct]sv)?");

  /** The last part is copied on each append until it has this many bytes. */
  public static final int FULL_PART_BYTES = RetiredFiles.MIN_BYTES;

  record Part(long generation, long number, FileEntry file) {
    static Optional<Part> of(FileEntry file) {
      Matcher name = PART.matcher(file.path().name());
      return name.matches()
          ? Optional.of(
              new Part(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)), file))
          : Optional.empty();
    }

    /** Whether it is too large to be replaced by a longer copy. */
    boolean isFull() {
      return file.size() >= FULL_PART_BYTES;
    }
  }

  private final Storage storage;
  private final FilePath path;

  public TableFolder(Storage storage, FilePath path) {
    this.storage = storage;
    this.path = path;
  }

  public FilePath path() {
    return path;
  }

  /** Whether the folder exists and was created by Duroc. */
  public boolean exists() {
    if (!path.isValid() || storage.find(path).filter(FileEntry::isDirectory).isEmpty()) {
      return false;
    }
    FilePath marker = path.child(MARKER);
    storage.checkMetadataAccess(marker);
    return storage.attempt("read", marker, store -> store.find(marker)).isPresent();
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

  /** Makes the folder one of Duroc's, with only one generation of parts. It need not exist. */
  public void prepare(FileTransaction files) {
    storage.checkAccess(path, AccessControl.Access.WRITE);
    if (storage.find(path).isEmpty()) {
      files.makeDirectory(path, List.of(MARKER));
      return;
    }
    List<FileEntry> entries = entries();
    if (entries.stream().noneMatch(entry -> entry.path().name().equals(MARKER))) {
      files.write(path.child(MARKER), new byte[0]);
    }
    List<Part> current = current(entries);
    // Any STORE may have a staging folder here, but a staged file is a leftover of version 1.
    entries.stream()
        .filter(
            entry ->
                Part.of(entry)
                        .filter(part -> part.generation() < current.get(0).generation())
                        .isPresent()
                    || (StagingNames.isStagingPath(entry.path()) && !entry.isDirectory()))
        .forEach(entry -> files.delete(entry.path()));
  }

  /** Deletes the folder or, if it also contains other files, only the files that Duroc wrote. */
  public void delete(FileTransaction files) {
    storage.checkAccess(path, AccessControl.Access.WRITE);
    List<FileEntry> entries = entries();
    if (entries.stream()
        .allMatch(entry -> isOwn(entry) || TransactionNames.matches(entry.path()))) {
      files.delete(path);
    } else {
      Lists.reverse(entries).stream()
          .filter(TableFolder::isOwn)
          .forEach(entry -> files.delete(entry.path()));
    }
  }

  List<Part> parts() {
    return current(entries());
  }

  static String partName(long generation, long number, char delimiter) {
    String extension = delimiter == ',' ? ".csv" : delimiter == '\t' ? ".tsv" : "";
    return String.format(Locale.ROOT, "part-%06d-%06d%s", generation, number, extension);
  }

  /** The number of the part with this name. */
  static long partNumber(String name) {
    Matcher parts = PART.matcher(name);
    checkArgument(parts.matches(), "%s is not a part", name);
    return Long.parseLong(parts.group(2));
  }

  private List<FileEntry> entries() {
    return storage.find(path).isEmpty() ? List.of() : storage.allChildren(path);
  }

  private static List<Part> current(List<FileEntry> entries) {
    List<Part> parts = entries.stream().flatMap(entry -> Part.of(entry).stream()).toList();
    long newest = parts.stream().mapToLong(Part::generation).max().orElse(0);
    return parts.stream()
        .filter(part -> part.generation() == newest)
        .sorted(Comparator.comparingLong(Part::number))
        .toList();
  }

  private static List<FileEntry> foreignFiles(List<FileEntry> entries) {
    return entries.stream().filter(entry -> !entry.isHidden() && !isOwn(entry)).toList();
  }

  private static boolean isOwn(FileEntry entry) {
    String name = entry.path().name();
    return name.equals(MARKER)
        || name.equals(SerialMarks.FOLDER)
        || PART.matcher(name).matches()
        || OwnerMarkers.isMarker(entry.path())
        || StagingNames.isStagingPath(entry.path());
  }
}
