package dev.duroc.storage.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.transaction.FileTransaction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The highest number that each SERIAL column of a table has had, as the names of empty files in a
 * hidden folder: {@code _0-17} for the first column. Like a sequence, a mark advances outside any
 * transaction, so no rollback brings a number back. Only replacing the whole folder is
 * transactional.
 *
 * @param stored where the folder is stored, which identifies the marks whatever the table is called
 */
public record SerialMarks(Storage disk, FilePath stored) {
  static final String FOLDER = ".duroc-serials";
  private static final Pattern MARK = Pattern.compile("_(\\d{1,9})-(\\d{1,19})");

  /** The marks of a table, if it has any. */
  public static Optional<SerialMarks> of(FilePath table, FileTransaction files) {
    return files
        .overlay()
        .storedAt(table.child(FOLDER))
        .map(stored -> new SerialMarks(files.disk(), stored))
        .filter(SerialMarks::exist);
  }

  /** Gives a table new marks, by the positions of their columns. */
  public static void replace(FilePath table, Map<Integer, Long> marks, FileTransaction files) {
    if (of(table, files).isPresent()) {
      files.delete(table.child(FOLDER));
    }
    if (!marks.isEmpty()) {
      files.makeDirectory(
          table.child(FOLDER),
          marks.entrySet().stream().map(mark -> name(mark.getKey(), mark.getValue())).toList());
    }
  }

  public boolean exist() {
    return disk.attempt("read", stored, store -> store.find(stored)).isPresent();
  }

  public Map<Integer, Long> read() {
    Map<Integer, Long> marks = new HashMap<>();
    for (FilePath file :
        disk.attempt("read", stored, store -> store.childrenStartingWith(stored, ""))) {
      Matcher name = MARK.matcher(file.name());
      if (name.matches()) {
        marks.merge(
            Integer.valueOf(name.group(1)),
            requireNonNullElse(Longs.tryParse(name.group(2)), Long.MAX_VALUE),
            Math::max);
      }
    }
    return marks;
  }

  /** Moves a column's mark, for good. */
  public void advance(int position, long from, long to, boolean durably) {
    disk.changeUnchecked(
        "write in",
        stored,
        store -> {
          store.rename(stored.child(name(position, from)), stored.child(name(position, to)));
          if (durably) {
            store.sync(stored);
          }
        });
  }

  private static String name(int position, long mark) {
    return "_" + position + "-" + Math.max(0, mark);
  }
}
