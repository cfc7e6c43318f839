package dev.duroc.cache;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.format.FileRange;
import dev.duroc.format.ScanContext;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** Reads the files of one format for the cache. */
public interface CacheSource extends Serializable {
  /** A cursor over the rows of a split. */
  abstract class Reader implements AutoCloseable {
    abstract boolean next();

    /**
     * Adds a value of the current row to its column. Throws if a scan would fail at it, or warn of
     * it.
     */
    abstract void copyTo(ColumnEncoder encoder);

    @Override
    public abstract void close();
  }

  Reader open(
      FileRange range, List<Integer> fields, ScanContext context, FunctionContext functions);

  /** Whether most of the cost of a read is the same however few fields it takes. */
  default boolean readsWholeRecords() {
    return false;
  }

  /**
   * Does what a scan does on opening a split, so that it fails if the session may not read the
   * file.
   */
  default void touch(FileRange range, ScanContext context, FunctionContext functions) {
    range.checkReadable(context);
  }

  /** Describes a row for an error message, as a scan of the file would. */
  Optional<String> describe(
      FileRange range, long row, ScanContext context, FunctionContext functions);
}
