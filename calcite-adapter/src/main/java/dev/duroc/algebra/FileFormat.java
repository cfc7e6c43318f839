package dev.duroc.algebra;

import java.io.Serializable;

/** How a text file is cut into records and fields. */
public sealed interface FileFormat extends Serializable {
  default Tag tag() {
    return Tag.NONE;
  }

  /** What stands before the fields of each record, to say which file it came from. */
  enum Tag {
    NONE,
    NAME,
    PATH
  }

  /** Pig's PigStorage: every delimiter cuts, an empty field is null, and rows may be ragged. */
  record PigStorage(byte delimiter, Tag tag) implements FileFormat {
    public PigStorage(byte delimiter) {
      this(delimiter, Tag.NONE);
    }

    @Override
    public String toString() {
      return "PigStorage[delimiter=" + delimiter + (tag == Tag.NONE ? "" : ", tag=" + tag) + "]";
    }
  }

  /** Pig's TextLoader: each line is one field, and an empty line is the empty string. */
  record Lines() implements FileFormat {}

  /** Whatever a user's loader, or one from Pig's jar, makes of its location. */
  record Loader(Plugin loader) implements FileFormat {}

  /**
   * The file of a SQL table. Every record must have {@code width} fields, and a value that does not
   * fit its column is an error. An unquoted empty field is NULL. Blank lines are passed over,
   * unless the table has one column, where they are NULL.
   *
   * @param quoted whether a field may stand in double quotes, as in CSV
   * @param header whether the first record of each file holds names
   * @param trailingDelimiter whether a record may end with one more delimiter
   */
  record Table(byte delimiter, int width, boolean quoted, boolean header, boolean trailingDelimiter)
      implements FileFormat {}
}
