package dev.duroc.catalog.sniffer;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.records.CsvRecordReader;
import dev.duroc.records.RecordPredicates;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Detects a file's CSV dialect. It parses the first records with each candidate delimiter, and
 * chooses the one that gives the most consistent number of fields.
 */
public final class DialectDetector {
  private static final int MAX_ROWS = 50;
  private static final int MAX_COMMENTS = 500;

  /** Excel's way to name the delimiter. */
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("(?i)\"?sep=([\\p{Punct}\\t&&[^\"]])\"?\\1*(\r\n?|\n)");

  private DialectDetector() {}

  /** Samples a file in its best dialect. The first of {@code delimiters} wins a tie. */
  public static CsvSample detect(
      TextFile file, String delimiters, boolean quoted, ReadOptions options) {
    long linesAbove = options.count(ReadOption.SKIP_HEADER);
    String text = file.head(linesAbove);
    if (quoted && text.lines().limit(1).anyMatch(line -> line.contains("\0"))) {
      throw SnifferErrors.notText(file);
    }
    Matcher hint = SEPARATOR_LINE.matcher(text);
    String candidates = delimiters;
    if (hint.lookingAt()) {
      candidates = hint.group(1);
      text = text.substring(hint.end());
      linesAbove++;
    }
    List<CsvSample> samples = new ArrayList<>();
    for (char delimiter : Lists.charactersOf(options.delimiter().orElse(candidates))) {
      if (samples.isEmpty() || delimiter == ';' || text.indexOf(delimiter) >= 0) {
        samples.add(parse(file, text, linesAbove, options.dialect(delimiter, quoted)));
      }
    }
    CsvSample best = samples.get(0);
    for (CsvSample other : samples.subList(1, samples.size())) {
      best = isBetter(other, best) ? other : best;
    }
    return quoted && isPadded(best)
        ? parse(file, text, linesAbove, best.dialect().withPadding())
        : best;
  }

  private static boolean isBetter(CsvSample sample, CsvSample other) {
    double mine = consistencyScore(sample);
    double theirs = consistencyScore(other);
    return mine * 2 > sample.uncommented().size()
        && (mine > theirs
            || (mine == theirs && typedValueLength(sample) > typedValueLength(other)));
  }

  /**
   * Counts the rows of the usual width. A single column scores a little less, and only if it holds
   * values.
   */
  private static double consistencyScore(CsvSample sample) {
    List<SampledRow> rows = sample.uncommented();
    int width = sample.usualWidth();
    long even = rows.stream().filter(row -> row.size() == width).count();
    if (width > 1) {
      return even;
    }
    boolean oneName =
        rows.stream()
            .limit(1)
            .noneMatch(row -> row.typedValueCount() == 0 && row.cell(0).matches("(?s).*[,\t].*"));
    return oneName && rows.stream().skip(1).allMatch(row -> row.typedValueCount() == 1)
        ? even - 0.5
        : 0;
  }

  /** How many characters belong to values: {@code 1,5;2,5} has more if split at the semicolon. */
  private static int typedValueLength(CsvSample sample) {
    return sample.rows().stream()
        .flatMap(row -> row.cells().stream())
        .filter(TypeInference::isTypedValue)
        .mapToInt(String::length)
        .sum();
  }

  /** Whether a space follows the delimiters, as it does in {@code id, name, cost}. */
  private static boolean isPadded(CsvSample sample) {
    int width = sample.usualWidth();
    List<String> later =
        sample.uncommented().stream()
            .filter(row -> row.size() >= width)
            .flatMap(row -> row.fields().stream().skip(1))
            .map(field -> requireNonNullElse(field, ""))
            .filter(field -> !field.isEmpty())
            .toList();
    long spaced = later.stream().filter(field -> field.startsWith(" ")).count();
    return spaced > 1 && later.get(0).startsWith(" ") && spaced * 3 > later.size() * 2L;
  }

  private static CsvSample parse(TextFile file, String text, long linesAbove, CsvDialect dialect) {
    List<SampledRow> rows = new ArrayList<>();
    try (CsvRecordReader records =
        new CsvRecordReader(new StringReader(text), linesAbove, dialect, true)) {
      boolean afterBlank = false;
      int comments = 0;
      for (List<@Nullable String> fields;
          rows.size() - comments < MAX_ROWS
              && comments < MAX_COMMENTS
              && (fields = records.next()) != null; ) {
        boolean blank = RecordPredicates.filledWidth(fields) == 0;
        if (!blank) {
          rows.add(new SampledRow(fields, records.line(), afterBlank));
          comments += RecordPredicates.isComment(fields) ? 1 : 0;
        }
        afterBlank = blank;
      }
    } catch (IOException e) {
      throw SnifferErrors.unreadable(file.name(), e);
    }
    return new CsvSample(file, dialect, linesAbove, rows);
  }
}
