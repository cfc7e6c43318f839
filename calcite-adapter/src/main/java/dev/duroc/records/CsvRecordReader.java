package dev.duroc.records;

import com.google.common.base.Joiner;
import dev.duroc.algebra.CsvDialect;
import java.io.Closeable;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the records of delimited text with Commons CSV. A NULL field is returned as null. */
public final class CsvRecordReader implements Closeable {
  public static final int MAX_RECORD_LENGTH = 64 << 20;

  /** Thrown for quotes that do not pair up. */
  public static final class UnpairedQuotesException extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private final long linesAbove;
  private final @Nullable String emptyField;
  private final CsvDialect dialect;
  private long line;
  private long length;

  /**
   * Creates a reader that takes ownership of {@code text}.
   *
   * @param linesAbove the number of lines of the file that precede the text
   * @param lenient whether to tolerate quotes that do not pair up
   */
  public CsvRecordReader(Reader text, long linesAbove, CsvDialect dialect, boolean lenient)
      throws IOException {
    this.linesAbove = linesAbove;
    this.emptyField = dialect.nullText().isEmpty() ? null : "";
    this.dialect = dialect;
    String prefix = dialect.commentPrefix();
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(dialect.delimiter())
            .setQuote(dialect.quote())
            .setEscape(dialect.escape())
            .setCommentMarker(prefix.length() == 1 ? Character.valueOf(prefix.charAt(0)) : null)
            .setIgnoreSurroundingSpaces(dialect.padded() && !dialect.collapsesSpaces())
            .setQuoteMode(dialect.quoted() ? QuoteMode.ALL_NON_NULL : QuoteMode.MINIMAL)
            .setNullString(dialect.nullText())
            .setIgnoreEmptyLines(false)
            .setLenientEof(lenient)
            .setTrailingData(lenient)
            .get();
    this.parser = CSVParser.parse(new BoundedReader(text), format);
    this.records = parser.iterator();
  }

  /** Returns the next record, or null after the last. A blank line is a record of one field. */
  public @Nullable List<@Nullable String> next() throws IOException {
    List<@Nullable String> fields;
    do {
      fields = nextRecord();
    } while (fields != null && hasMultiCharCommentPrefix(fields));
    return fields;
  }

  /**
   * Whether a record starts with a multi-character comment prefix. The parser recognises only
   * one-character prefixes.
   */
  private boolean hasMultiCharCommentPrefix(List<@Nullable String> fields) {
    String prefix = dialect.commentPrefix();
    return prefix.length() > 1
        && Joiner.on(dialect.delimiter()).useForNull("").join(fields).startsWith(prefix);
  }

  private @Nullable List<@Nullable String> nextRecord() throws IOException {
    line = lastLine() + 1;
    length = 0;
    try {
      if (!records.hasNext()) {
        return null;
      }
      CSVRecord record = records.next();
      line += record.hasComment() ? StringUtils.countMatches(record.getComment(), '\n') + 1 : 0;
      List<@Nullable String> fields = Arrays.asList(record.values());
      return dialect.collapsesSpaces() ? withoutEmptyFields(fields) : fields;
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CSVException ? new UnpairedQuotesException() : e.getCause();
    }
  }

  /** Removes the empty fields that the parser finds between consecutive spaces. */
  private List<@Nullable String> withoutEmptyFields(List<@Nullable String> fields) {
    List<@Nullable String> kept = new ArrayList<>(fields);
    kept.removeIf(field -> Objects.equals(field, emptyField));
    return kept.isEmpty() ? fields.subList(0, 1) : kept;
  }

  /** The line, counted from 1, on which the current record starts. */
  public long line() {
    return line;
  }

  /** The line on which the current record ends. */
  public long lastLine() {
    return linesAbove + parser.getCurrentLineNumber();
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  /**
   * Limits the length of a record, so that an unclosed quote cannot pull a whole file into memory.
   */
  private final class BoundedReader extends FilterReader {
    BoundedReader(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int from, int count) throws IOException {
      if (length > MAX_RECORD_LENGTH) {
        throw new IOException("the record at line " + line + " is longer than 64 MB");
      }
      int read = super.read(buffer, from, count);
      length += read;
      return read;
    }
  }
}
