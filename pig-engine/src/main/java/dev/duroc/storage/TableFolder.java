package dev.duroc.storage;

import com.google.common.collect.Lists;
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

  private record Part(long generation, long number, Entry file) {}

  private final Storage storage;
  private final FilePath path;

  public TableFolder(Storage storage, FilePath path) {
    this.storage = storage;
    this.path = path;
  }

  /** Whether the folder is there, and Duroc made it. */
  public boolean exists() {
    return path.isPossible()
        && storage.find(path).filter(Entry::isDirectory).isPresent()
        && marker().exists();
  }

  /** Whether there is nothing here, or else a folder that holds no data. */
  public boolean isVacant() {
    return storage.find(path).map(entry -> entry.isDirectory() && files().isEmpty()).orElse(true);
  }

  /** The files that hold the rows now, in order: the parts, and any that someone else put here. */
  public List<Entry> files() {
    List<Entry> entries = entries();
    return Stream.concat(current(entries).stream().map(Part::file), strangers(entries).stream())
        .toList();
  }

  /** The files that someone else put here. */
  public List<Entry> strangers() {
    return strangers(entries());
  }

  /** Starts rows that will follow those that there are. */
  public Draft append(char delimiter) {
    List<Entry> entries = entries();
    List<Part> parts = current(entries);
    if (parts.isEmpty()) {
      return replace(delimiter);
    }
    deleteLeftovers(entries);
    Part last = parts.get(parts.size() - 1);
    if (isFull(last.file())) {
      FilePath next = part(last.generation(), last.number() + 1, delimiter);
      return Draft.beside(storage, next, List.of(last.file()));
    }
    Draft draft = Draft.of(storage, last.file().path());
    draft.copy(storage, last.file().path());
    return draft;
  }

  /** Starts rows that will take the place of all parts. The folder need not exist. */
  public Draft replace(char delimiter) {
    if (storage.find(path).isEmpty()) {
      StagedOutput folder = storage.stage(path);
      try {
        folder.createFile(path.child(MARKER)).close();
      } catch (IOException e) {
        folder.close();
        throw folder.failure(e);
      }
      return new Draft(folder, part(1, 0, delimiter));
    }
    if (!marker().exists()) {
      marker().write("");
    }
    List<Entry> entries = entries();
    FilePath first = part(newest(entries) + 1, 0, delimiter);
    Draft draft = Draft.beside(storage, first, Lists.transform(current(entries), Part::file));
    draft.afterPublishing(() -> deleteLeftovers(entries()));
    return draft;
  }

  /** Deletes the folder, or only what Duroc put in it if it holds more. */
  public void delete() {
    storage.admit(path, Gate.Access.WRITE);
    List<Entry> entries = entries();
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
  private void deleteLeftovers(List<Entry> entries) {
    storage.admit(path, Gate.Access.WRITE);
    long newest = newest(entries);
    parts(entries).filter(part -> part.generation() < newest).map(Part::file).forEach(this::delete);
    // Only the holder of the lock has drafts here, but any STORE may have a staging folder.
    entries.stream()
        .filter(entry -> StagingNames.isOne(entry.path()) && !entry.isDirectory())
        .forEach(this::delete);
  }

  private void delete(Entry entry) {
    storage.changeAdmitted("delete", entry.path(), store -> store.delete(entry.path()));
  }

  private Note marker() {
    return new Note(storage, path, path.child(MARKER));
  }

  private List<Entry> entries() {
    return storage.find(path).isEmpty() ? List.of() : storage.allChildren(path);
  }

  private FilePath part(long generation, long number, char delimiter) {
    String extension = delimiter == ',' ? ".csv" : delimiter == '\t' ? ".tsv" : "";
    return path.child(
        String.format(Locale.ROOT, "part-%06d-%06d%s", generation, number, extension));
  }

  /** Whether a part is too large to be replaced by a longer copy. */
  static boolean isFull(Entry part) {
    return part.size() >= FULL_PART;
  }

  /** The generation that a file is a part of, or 0. */
  static long generationOf(Entry file) {
    return newest(List.of(file));
  }

  private static long newest(List<Entry> entries) {
    return parts(entries).mapToLong(Part::generation).max().orElse(0);
  }

  private static List<Part> current(List<Entry> entries) {
    long newest = newest(entries);
    return parts(entries)
        .filter(part -> part.generation() == newest)
        .sorted(Comparator.comparingLong(Part::number))
        .toList();
  }

  private static Stream<Part> parts(List<Entry> entries) {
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

  private static List<Entry> strangers(List<Entry> entries) {
    return entries.stream().filter(entry -> !entry.isHidden() && !isOwn(entry)).toList();
  }

  private static boolean isOwn(Entry entry) {
    String name = entry.path().name();
    return name.equals(MARKER) || PART.matcher(name).matches() || StagingNames.isOne(entry.path());
  }
}
