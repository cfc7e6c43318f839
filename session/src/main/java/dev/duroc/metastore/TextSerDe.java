package dev.duroc.metastore;

import com.google.common.base.Ascii;
import dev.duroc.algebra.FileFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.Tuple;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** One of Hive's ways to write a row as a line of text. Implementations have value equality. */
public sealed interface TextSerDe extends FileFormat.LineSplitter
    permits LazySimpleSerDe, OpenCsvSerDe, JsonSerDe {
  /** The field that means NULL, other than one that {@link #split} gives as null. */
  default String nullText() {
    return "";
  }

  /** Converts a field. Returns null if it does not fit. */
  @Nullable Object parse(String field, DataType type);

  /** Whether a field of text is its own value. */
  default boolean keepsText() {
    return true;
  }

  /** Formats a row, without its line break. */
  String format(Tuple row, DataType schema);

  /** The error for a value that would not be read back as it is. */
  static DurocException cannotHold(String text) {
    return Diagnostic.error(
            ErrorCode.BAD_VALUE,
            "the table's text cannot hold `"
                + StringEscapeUtils.escapeJava(Ascii.truncate(text, 60, "..."))
                + "`")
        .because("Hive would take it, or a part of it, for a delimiter, a line break or NULL")
        .fix("replace those characters, or write to a table that is STORED AS PARQUET")
        .toException();
  }
}
