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

/** The records of delimited text, as Commons CSV finds them. A field that is NULL is null. */
public final class CsvRecordReader implements Closeable {
  public static final int LONGEST_RECORD = 64 << 20;

  /** Quotes that do not pair up. */
  public static final class BadQuotes extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private final long linesAbove;
  private final @Nullable String gap;
  private final CsvDialect dialect;
  private long line;
  private long length;

  /**
   * Takes over {@code text}.
   *
   * @param linesAbove how many lines of the file precede it
   * @param lenient whether to make what it can of quotes that do not pair up
   */
  public CsvRecordReader(Reader text, long linesAbove, CsvDialect dialect, boolean lenient)
      throws IOException {
    this.linesAbove = linesAbove;
    this.gap = dialect.nullText().isEmpty() ? null : "";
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
    this.parser = CSVParser.parse(new Bounded(text), format);
    this.records = parser.iterator();
  }

  /** The next record, or null after the last. A blank line is a record of one field. */
  public @Nullable List<@Nullable String> next() throws IOException {
    List<@Nullable String> fields;
    do {
      fields = nextRecord();
    } while (fields != null && isLongComment(fields));
    return fields;
  }

  /** The parser knows only comments that start with one character. */
  private boolean isLongComment(List<@Nullable String> fields) {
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
      return dialect.collapsesSpaces() ? withoutGaps(fields) : fields;
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CSVException ? new BadQuotes() : e.getCause();
    }
  }

  /** Between two spaces of a run, the parser finds an empty field. */
  private List<@Nullable String> withoutGaps(List<@Nullable String> fields) {
    List<@Nullable String> kept = new ArrayList<>(fields);
    kept.removeIf(field -> Objects.equals(field, gap));
    return kept.isEmpty() ? fields.subList(0, 1) : kept;
  }

  /** The line, counted from 1, on which the latest record starts. */
  public long line() {
    return line;
  }

  /** The line on which it ends. */
  public long lastLine() {
    return linesAbove + parser.getCurrentLineNumber();
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  /** Keeps a quote that is never closed from drawing a whole file into memory. */
  private final class Bounded extends FilterReader {
    Bounded(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int from, int count) throws IOException {
      if (length > LONGEST_RECORD) {
        throw new IOException("the record at line " + line + " is longer than 64 MB");
      }
      int read = super.read(buffer, from, count);
      length += read;
      return read;
    }
  }
}
