package dev.duroc.translate.pig;

import dev.duroc.catalog.DataDirectory;
import java.util.List;
import java.util.Map;

/** The tables that a script is written for. */
public interface GivenData {
  /** The column of a guessed table of which the SQL names none. */
  String PLACEHOLDER_COLUMN = "first_column";

  /** The last column of a guessed table, if it stands for all those that only {@code *} selects. */
  String OTHER_COLUMNS = "other_columns";

  /** Whether the table at a path has only the columns that the SQL names, and may have others. */
  boolean isGuessed(String path);

  /** The data directory, with the tables that the SQL declares. */
  DataDirectory directory();

  /** Whether the user has yet to make the file at a table's path. */
  boolean isMissing(String path);

  /** Whether nothing is known about the rows at a table's path. */
  boolean isAssumed(String path);

  /** The content of the files of {@link #directory} that exist only in memory, by path. */
  Map<String, byte[]> unwrittenFiles();

  /** The files that hold a table's rows, each with its path as its name. */
  default List<DataDirectory.Entry> filesOf(String path) {
    byte[] content = unwrittenFiles().get(path);
    if (content != null) {
      return List.of(new DataDirectory.Entry(path, false, content.length, null));
    }
    return isAssumed(path) ? List.of() : directory().files(path);
  }

  default long sizeOf(String path) {
    return filesOf(path).stream().mapToLong(DataDirectory.Entry::size).sum();
  }
}
