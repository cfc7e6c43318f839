package dev.duroc.catalog.survey;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.duroc.algebra.CsvDialect;
import dev.duroc.records.CsvRecords;
import dev.duroc.records.Rows;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The first records of a delimited file, cut by the delimiter that suits them best.
 *
 * @param linesAbove the lines that were skipped before them
 */
public record Opening(TextFile file, CsvDialect dialect, long linesAbove, List<Row> rows) {
  private static final int ROWS = 50;
  private static final int COMMENTS = 500;

  /** Excel's way to name the delimiter. */
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("(?i)\"?sep=([\\p{Punct}\\t&&[^\"]])\"?\\1*(\r\n?|\n)");

  /** Reads the start of a file. Of {@code delimiters}, the first is the likeliest. */
  public static Opening of(TextFile file, String delimiters, boolean quoted, ReadOptions options) {
    long linesAbove = options.count(Option.SKIP_HEADER);
    String text = file.head(linesAbove);
    if (quoted && text.lines().limit(1).anyMatch(line -> line.contains("\0"))) {
      throw SurveyErrors.notText(file);
    }
    Matcher hint = SEPARATOR_LINE.matcher(text);
    String candidates = delimiters;
    if (hint.lookingAt()) {
      candidates = hint.group(1);
      text = text.substring(hint.end());
      linesAbove++;
    }
    List<Opening> cuts = new ArrayList<>();
    for (char delimiter : Lists.charactersOf(options.delimiter().orElse(candidates))) {
      if (cuts.isEmpty() || delimiter == ';' || text.indexOf(delimiter) >= 0) {
        cuts.add(cut(file, text, linesAbove, options.dialect(delimiter, quoted)));
      }
    }
    Opening best = cuts.get(0);
    for (Opening other : cuts.subList(1, cuts.size())) {
      best = other.isBetterThan(best) ? other : best;
    }
    return quoted && best.isPadded()
        ? cut(file, text, linesAbove, best.dialect.withPadding())
        : best;
  }

  /** The number of fields that most rows have. */
  public int usualWidth() {
    Multiset<Integer> widths = HashMultiset.create(Lists.transform(uncommented(), Row::size));
    return widths.elementSet().stream()
        .max(Comparator.<Integer>comparingInt(widths::count).thenComparingInt(width -> width))
        .orElse(0);
  }

  /** The rows but for comments, unless there are no others. */
  List<Row> uncommented() {
    List<Row> others = rows.stream().filter(row -> !row.isComment()).toList();
    return others.isEmpty() ? rows : others;
  }

  /** The type that one column has in the rows from {@code from} on, but for totals and remarks. */
  SqlTypeName type(int column, int from) {
    Evidence evidence = new Evidence();
    int width = usualWidth();
    rows.stream()
        .skip(from)
        .filter(row -> row.size() >= width || dialect.nullPadding())
        .filter(row -> !row.isComment() && !(column == 0 && width > 1 && isRemark(row)))
        .filter(row -> !Rows.mentionsTotal(row.fields()) || TypeInference.isValue(row.cell(column)))
        .forEach(row -> evidence.add(row.cell(column), file.name(), row.line()));
    return evidence.type();
  }

  /** Whether its one column would be several, some of values, if spaces separated fields. */
  public boolean looksSpaceSeparated() {
    List<Row> lines = uncommented();
    if (usualWidth() != 1 || lines.size() < 2 || TypeInference.isValue(type(0, 1))) {
      return false;
    }
    List<List<String>> cut =
        lines.stream().map(row -> List.of(StringUtils.split(row.cell(0), ' '))).toList();
    int width = cut.get(0).size();
    return width > 1
        && cut.stream().allMatch(row -> row.size() == width)
        && IntStream.range(0, width)
            .anyMatch(i -> cut.stream().skip(1).allMatch(row -> TypeInference.isValue(row.get(i))));
  }

  private static boolean isRemark(Row row) {
    return Rows.isRemark(row.fields()) && TypeInference.isWord(row.cell(0));
  }

  private boolean isBetterThan(Opening other) {
    double mine = evenRows();
    double theirs = other.evenRows();
    return mine * 2 > uncommented().size()
        && (mine > theirs || (mine == theirs && lengthOfValues() > other.lengthOfValues()));
  }

  /** How many rows it cuts alike. One column counts for a little less, and only if it is values. */
  private double evenRows() {
    List<Row> rows = uncommented();
    int width = usualWidth();
    long even = rows.stream().filter(row -> row.size() == width).count();
    if (width > 1) {
      return even;
    }
    boolean oneName =
        rows.stream()
            .limit(1)
            .noneMatch(row -> row.values() == 0 && row.cell(0).matches("(?s).*[,\t].*"));
    return oneName && rows.stream().skip(1).allMatch(row -> row.values() == 1) ? even - 0.5 : 0;
  }

  /** How many characters belong to values: {@code 1,5;2,5} has more if cut at the semicolon. */
  private int lengthOfValues() {
    return rows.stream()
        .flatMap(row -> row.cells().stream())
        .filter(TypeInference::isValue)
        .mapToInt(String::length)
        .sum();
  }

  /** Whether a space follows the delimiters, as it does in {@code id, name, cost}. */
  private boolean isPadded() {
    int width = usualWidth();
    List<String> later =
        uncommented().stream()
            .filter(row -> row.size() >= width)
            .flatMap(row -> row.fields().stream().skip(1))
            .map(field -> requireNonNullElse(field, ""))
            .filter(field -> !field.isEmpty())
            .toList();
    long spaced = later.stream().filter(field -> field.startsWith(" ")).count();
    return spaced > 1 && later.get(0).startsWith(" ") && spaced * 3 > later.size() * 2L;
  }

  private static Opening cut(TextFile file, String text, long linesAbove, CsvDialect dialect) {
    List<Row> rows = new ArrayList<>();
    try (CsvRecords records = new CsvRecords(new StringReader(text), linesAbove, dialect, true)) {
      boolean afterBlank = false;
      int comments = 0;
      for (List<@Nullable String> fields;
          rows.size() - comments < ROWS
              && comments < COMMENTS
              && (fields = records.next()) != null; ) {
        boolean blank = Rows.filled(fields) == 0;
        if (!blank) {
          rows.add(new Row(fields, records.line(), afterBlank));
          comments += Rows.isComment(fields) ? 1 : 0;
        }
        afterBlank = blank;
      }
    } catch (IOException e) {
      throw SurveyErrors.unreadable(file.name(), e);
    }
    return new Opening(file, dialect, linesAbove, rows);
  }
}
