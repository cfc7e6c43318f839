package dev.duroc.algebra;

import dev.duroc.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The format of a table whose files cannot all be read in one way: they are in partitions, or their
 * headers differ. A scan asks for its fragments when it runs, and reads each as a plain table.
 */
public non-sealed interface Dataset extends FileFormat.TableFormat {
  /**
   * Files that have one layout.
   *
   * @param columns where each of the table's columns is in these files
   */
  record Fragment(FileFormat.TableFormat format, List<FileScan.Column> columns, List<Part> parts) {}

  /**
   * A file, or a folder of files.
   *
   * @param partitionValues the value of each of the table's partition keys
   */
  record Part(FileLocation location, List<@Nullable Object> partitionValues) {}

  /** Decides which partitions can hold rows that a query wants. */
  interface PartitionFilter {

    /** Tests the values of the first keys. The other keys may have any value. */
    boolean accepts(List<@Nullable Object> leadingValues);
  }

  /** The columns that are partition keys, outermost first. */
  List<Integer> partitionColumns();

  /** Roughly the size of all the files, which is found without listing them. */
  long estimatedBytes();

  /** Lists the files of the partitions that pass a filter, and looks at no other's. */
  List<Fragment> fragments(PartitionFilter filter, Span reference);
}
