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
 * A folder in which Duroc keeps rows. This form is a promise to users, and docs/statements.md
 * states it.
 *
 * <pre>
 * _duroc                    is empty, and says that Duroc made the folder
 * part-000002-000000.csv    the first part of generation 2
 * part-000002-000001.csv    rows that were added later
 * </pre>
 *
 * <p>The rows are those of the highest generation, and every change is one rename. Rows are added
 * by a new part or, while the last part is small, by a longer copy of it. They are replaced by the
 * first part of the next generation, after which the older ones are deleted. Writers must hold the
 * {@link WriteLock}.
 */
public final class TableFolder {
  private static final String MARKER = "_duroc";
  private static final Pattern PART = Pattern.compile("part-(\\d{6,18})-(\\d{6,18})(\\.[ct]sv)?");

  /** A part is copied for each addition until it has this many bytes. */
  private static final long FULL_PART = 256 << 10;

  private record Part(long generation, long number, FileEntry file) {}

  private final Storage storage;
  private final FilePath path;

  public TableFolder(Storage storage, FilePath path) {
    this.storage = storage;
    this.path = path;
  }

  /** Whether the folder is there, and Duroc made it. */
  public boolean exists() {
    return path.isPossible()
        && storage.find(path).filter(FileEntry::isDirectory).isPresent()
        && marker().exists();
  }

  /** Whether there is nothing here, or else a folder that holds no data. */
  public boolean isVacant() {
    return storage.find(path).map(entry -> entry.isDirectory() && files().isEmpty()).orElse(true);
  }

  /** The files that hold the rows now, in order: the parts, and any that someone else put here. */
  public List<FileEntry> files() {
    List<FileEntry> entries = entries();
    return Stream.concat(current(entries).stream().map(Part::file), strangers(entries).stream())
        .toList();
  }

  /** The files that someone else put here. */
  public List<FileEntry> strangers() {
    return strangers(entries());
  }

  /** Starts rows that will follow those that there are. */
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

  /** Starts rows that will take the place of all parts. The folder need not exist. */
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

  /** Deletes the folder, or only what Duroc put in it if it holds more. */
  public void delete() {
    storage.admit(path, AccessControl.Access.WRITE);
    List<FileEntry> entries = entries();
    if (entries.stream().allMatch(TableFolder::isOwn)) {
      // Under a hidden name it is gone in one step, however long its files then take.
      FilePath hidden = StagingNames.newIn(path.parent());
      storage.changeAdmitted("delete", path, store -> store.rename(path, hidden));
      storage.changeAdmitted("delete", hidden, store -> store.delete(hidden));
    } else {
      Lists.reverse(entries).stream().filter(TableFolder::isOwn).forEach(this::delete);
    }
  }

  /** Deletes older generations, and the drafts of a process that was killed. */
  private void deleteLeftovers(List<FileEntry> entries) {
    storage.admit(path, AccessControl.Access.WRITE);
    long newest = newest(entries);
    parts(entries).filter(part -> part.generation() < newest).map(Part::file).forEach(this::delete);
    // Only the holder of the lock has drafts here, but any STORE may have a staging folder.
    entries.stream()
        .filter(entry -> StagingNames.isOne(entry.path()) && !entry.isDirectory())
        .forEach(this::delete);
  }

  private void delete(FileEntry entry) {
    storage.changeAdmitted("delete", entry.path(), store -> store.delete(entry.path()));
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
    return part.size() >= FULL_PART;
  }

  /** The generation that a file is a part of, or 0. */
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

  private static List<FileEntry> strangers(List<FileEntry> entries) {
    return entries.stream().filter(entry -> !entry.isHidden() && !isOwn(entry)).toList();
  }

  private static boolean isOwn(FileEntry entry) {
    String name = entry.path().name();
    return name.equals(MARKER) || PART.matcher(name).matches() || StagingNames.isOne(entry.path());
  }
}
