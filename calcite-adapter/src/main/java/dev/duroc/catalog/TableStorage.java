package dev.duroc.catalog;

import dev.duroc.algebra.BinaryFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE TABLE says about the form of a table's files.
 *
 * @param format that of STORED AS, or null for text
 * @param partitionKeys the columns of PARTITIONED BY
 */
public record TableStorage(@Nullable BinaryFormat format, List<String> partitionKeys) {
  /** How the names start of the files that Duroc writes for such a table. */
  public static final String PART_PREFIX = "part-duroc-";

  /** Whether the rows are in files of text in one folder, which statements can edit. */
  public boolean isPlain() {
    return format == null && partitionKeys.isEmpty();
  }
}
