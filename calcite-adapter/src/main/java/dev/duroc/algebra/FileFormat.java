package dev.duroc.algebra;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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

  /**
   * Piggybank's CSVExcelStorage: an empty field is empty rather than null, and rows may be ragged.
   *
   * @param multiline whether a quoted field may hold line breaks
   */
  record ExcelCsv(byte delimiter, boolean multiline, boolean skipsHeader) implements FileFormat {}

  /**
   * Whatever a user's loader, or one from Pig's jar, makes of its location.
   *
   * @param ofOneFile a format in which Duroc finds the same rows faster, if the location is one
   *     file
   */
  record Loader(Plugin loader, @Nullable FileFormat ofOneFile) implements FileFormat {
    @Override
    public String toString() {
      return "Loader[loader=" + loader + "]";
    }
  }

  /** The files of a SQL table, in which a value that does not fit its column is an error. */
  sealed interface OfTable extends FileFormat {
    SniffResult sniffResult();
  }

  /**
   * Delimited text in which every record must have {@code width} fields. Blank lines are skipped,
   * unless the table has one column, where they are empty fields.
   *
   * @param header whether the first record of each file holds names
   * @param trailingDelimiter whether a record may end with one more delimiter
   * @param skipsBlankRows whether a record of nothing but delimiters is skipped too
   */
  record Table(
      CsvDialect dialect,
      int width,
      boolean header,
      boolean trailingDelimiter,
      boolean skipsBlankRows,
      SniffResult sniffResult)
      implements OfTable {
    @Override
    public String toString() {
      return "Table[delimiter=%d, width=%d, quoted=%s, header=%s]"
          .formatted((int) dialect.delimiter(), width, dialect.quoted(), header);
    }
  }

  /**
   * JSON objects. A record has a field for each of {@code keys}, which holds a string's content or
   * any other value's JSON.
   *
   * @param linewise whether each object has a line to itself
   * @param allKeys whether any other key is an error
   * @param unquoted the fields that were inferred to be numbers or truth values, which no string is
   */
  record Json(
      List<String> keys,
      boolean linewise,
      boolean allKeys,
      Set<Integer> unquoted,
      SniffResult sniffResult)
      implements OfTable {
    @Override
    public String toString() {
      return "Json";
    }
  }
}
