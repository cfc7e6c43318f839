package dev.duroc.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The first records of a file, which all have the same number of fields.
 *
 * @param rows the records; an unquoted empty field is null
 */
record Sample(
    String file,
    char delimiter,
    boolean quoted,
    List<List<@Nullable String>> rows,
    boolean blankLines) {
  /** How much of a file the types of its columns are inferred from, in characters. */
  static final int FOR_TYPES = 1 << 20;

  /** How much is enough to tell a file's layout, unless its first line is longer. */
  static final int FOR_LAYOUT = 1 << 14;

  /** The records that must agree on a delimiter. The scanner reports a later one that does not. */
  private static final int TELLING_ROWS = 20;

  private static final int PREVIEW_ROWS = 100;

  private static final int LONGEST_FIRST_LINE = 1 << 26;

  /** The start of a file's text, and whether that is all of it. */
  private record Head(String text, boolean whole) {}

  /**
   * Reads the start of a file with the first of {@code delimiters} that cuts it into columns.
   *
   * @throws DurocException if it is not laid out as a table
   */
  static Sample read(
      DataDirectory directory, String file, String delimiters, boolean mayQuote, int length) {
    Head head = head(directory, file, length);
    requireDelimitedText(file, head.text());
    Optional<Sample> likeliest = Optional.empty();
    for (char delimiter : Lists.charactersOf(delimiters)) {
      if (likeliest.isPresent() && head.text().indexOf(delimiter) < 0) {
        continue;
      }
      Sample sample = cut(file, head, delimiter, mayQuote);
      if (sample.width() > 1
          && sample.firstRagged() >= Math.min(TELLING_ROWS, sample.rows.size())) {
        return sample.upToRagged();
      }
      if (likeliest.isEmpty() || likeliest.get().widest() == 1) {
        likeliest = Optional.of(sample);
      }
    }
    return oneColumn(cut(file, head, delimiters.charAt(0), mayQuote), likeliest.orElseThrow());
  }

  /** Opens a file as UTF-8 text that has no byte order mark. */
  static Reader open(DataDirectory directory, String file) throws IOException {
    return new InputStreamReader(
        BOMInputStream.builder().setInputStream(directory.open(file)).get(), UTF_8.newDecoder());
  }

  Table.Preview preview(boolean header) {
    return new Table.Preview(
        rows.stream().skip(header ? 1 : 0).limit(PREVIEW_ROWS).toList(), blankLines && width() > 1);
  }

  int width() {
    return rows.isEmpty() ? 0 : rows.get(0).size();
  }

  /** The fields of the first record as names: without the spaces round them, and never null. */
  List<String> firstRow() {
    return rows.isEmpty()
        ? List.of()
        : rows.get(0).stream().map(field -> field == null ? "" : field.strip()).toList();
  }

  /** The type that one column has in the rows {@code [from, to)}. */
  SqlTypeName type(int column, int from, int to) {
    return TypeInference.of(rows.subList(from, to).stream().map(row -> row.get(column)));
  }

  /** Whether every record ends with a delimiter. */
  boolean endsWithDelimiter() {
    return width() > 1 && rows.stream().allMatch(row -> row.get(width() - 1) == null);
  }

  /** A file that no delimiter cuts evenly has one column, unless it is a table gone wrong. */
  private static Sample oneColumn(Sample usual, Sample likeliest) {
    if (usual.widest() > 1) {
      throw TableErrors.ragged(usual, usual.firstRagged());
    }
    long cutAlike = likeliest.rows.stream().filter(row -> row.size() == likeliest.widest()).count();
    boolean prose = likeliest.widest() == 1 || cutAlike * 2 <= likeliest.rows.size();
    if (prose) {
      return usual;
    }
    throw TableErrors.ragged(likeliest, likeliest.firstRagged());
  }

  private int widest() {
    return rows.stream().limit(TELLING_ROWS).mapToInt(List::size).max().orElse(1);
  }

  private int firstRagged() {
    return IntStream.range(0, rows.size())
        .filter(row -> rows.get(row).size() != width())
        .findFirst()
        .orElse(rows.size());
  }

  private Sample upToRagged() {
    return new Sample(file, delimiter, quoted, rows.subList(0, firstRagged()), blankLines);
  }

  private static Sample cut(String file, Head head, char delimiter, boolean quoted) {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setQuote(quoted ? Character.valueOf('"') : null)
            .setQuoteMode(quoted ? QuoteMode.ALL_NON_NULL : QuoteMode.MINIMAL)
            .setNullString(quoted ? null : "")
            .setLenientEof(true)
            .setIgnoreEmptyLines(false)
            .setTrailingData(delimiter != '\t')
            .get();
    List<List<@Nullable String>> rows = new ArrayList<>();
    long records;
    try (CSVParser parser = CSVParser.parse(head.text(), format)) {
      parser.stream()
          .filter(record -> record.size() > 1 || StringUtils.isNotBlank(record.get(0)))
          .forEach(record -> rows.add(record.toList()));
      records = parser.getRecordNumber();
    } catch (IOException | UncheckedIOException strayQuote) {
      // Most programs that write tabs do not quote, so a field may simply start with a quote.
      return cut(file, head, delimiter, false);
    }
    boolean lastIsCutShort = !head.whole() && rows.size() > 1;
    return new Sample(
        file,
        delimiter,
        quoted,
        rows.subList(0, rows.size() - (lastIsCutShort ? 1 : 0)),
        rows.size() < records);
  }

  private static Head head(DataDirectory directory, String file, int length) {
    try (Reader reader = open(directory, file)) {
      StringBuilder text = new StringBuilder();
      char[] buffer = new char[FOR_LAYOUT];
      boolean hasLine = false;
      for (int count; (count = reader.read(buffer)) >= 0; ) {
        text.append(buffer, 0, count);
        hasLine = hasLine || text.indexOf("\n", text.length() - count) >= 0;
        if (text.length() >= (hasLine ? length : LONGEST_FIRST_LINE)) {
          return new Head(text.toString(), false);
        }
      }
      return new Head(text.toString(), true);
    } catch (IOException e) {
      throw TableErrors.unreadable(file, e);
    }
  }

  private static void requireDelimitedText(String file, String text) {
    if (text.indexOf('\0') >= 0) {
      throw TableErrors.notUtf8(file);
    }
    if (text.indexOf('\n') < 0 && text.strip().indexOf('\r') >= 0) {
      throw TableErrors.carriageReturns(file);
    }
    if (Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"").matcher(text).lookingAt()) {
      throw Diagnostic.unsupported("JSON, as in `" + file + "`,").toException();
    }
  }
}
