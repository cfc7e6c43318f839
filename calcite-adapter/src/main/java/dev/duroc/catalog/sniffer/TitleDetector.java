package dev.duroc.catalog.sniffer;

import dev.duroc.diagnostic.Diagnostic;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds where a table starts, below any title, comments or details of the export. It looks for the
 * first row that has the shape of the table's body, and skips what is above only if that row is a
 * header, or if what is above can be neither a header nor a row.
 */
public final class TitleDetector {
  /** The most rows above a table, not counting comments. */
  private static final int LONGEST_TITLE = 20;

  private final CsvSample sample;
  private final List<SampledRow> rows;
  private final int width;

  /** The most fields that a row of the body fills. */
  private final int full;

  private final int limit;

  public TitleDetector(CsvSample sample) {
    this.sample = sample;
    this.rows = sample.rows();
    this.width = sample.usualWidth();
    this.full =
        sample.uncommented().stream()
            .filter(row -> row.size() == width)
            .mapToInt(SampledRow::filled)
            .max()
            .orElse(0);
    this.limit = Math.min(rows.size(), LONGEST_TITLE + rows.size() - sample.uncommented().size());
  }

  /** Which row of the opening is the table's first. */
  public int top() {
    int regular = IntStream.range(0, limit).filter(i -> !isIrregular(i)).findFirst().orElse(limit);
    if (regular < limit) {
      if (namesGroups(regular)) {
        return regular + 1;
      } else if (regular == 0 || isHeaderBelowTitle(regular)) {
        return regular;
      }
    }
    int header = -1;
    for (int i = 0; i < regular; i++) {
      if ((header < 0 || rows.get(i).filled() > rows.get(header).filled()) && mayBeHeader(i)) {
        header = i;
      }
    }
    return header >= 0 ? header : firstPossibleRow();
  }

  /** The same, for a table whose header can be recognised. */
  public int top(Predicate<SampledRow> isHeader) {
    return IntStream.range(0, limit)
        .takeWhile(i -> i == 0 || rows.get(i - 1).values() == 0 || isIrregular(i - 1))
        .filter(i -> isHeader.test(rows.get(i)))
        .findFirst()
        .orElseGet(this::top);
  }

  /** The same, for a table that has no header. */
  public int firstPossibleRow() {
    return IntStream.range(0, limit).filter(i -> !cannotBeRow(i)).findFirst().orElse(0);
  }

  /** A warning, if a header looks like a title and a row below it like a header. */
  public Optional<Diagnostic> doubt(CsvLayout layout) {
    int top = layout.top();
    if (!layout.header() || top + 2 >= rows.size() || HeaderDetector.namesValues(sample, top)) {
      return Optional.empty();
    }
    OptionalInt later =
        IntStream.range(top + 2, Math.min(limit, rows.size() - 2))
            .filter(i -> HeaderDetector.namesEveryColumn(sample, i))
            .findFirst();
    if (later.isPresent()) {
      return Optional.of(SnifferErrors.mayBeTitle(layout, rows.get(later.getAsInt())));
    }
    boolean doubleSpaced = rows.stream().skip(top + 1L).allMatch(SampledRow::afterBlank);
    OptionalInt setApart =
        IntStream.range(top + 1, Math.min(limit, rows.size() - 1))
            .filter(i -> rows.get(i).afterBlank() && !doubleSpaced)
            .findFirst();
    int other = setApart.orElse(top + 1);
    return (setApart.isPresent() || isIrregular(top)) && rows.get(other).values() == 0
        ? Optional.of(SnifferErrors.mayBeTitle(layout, rows.get(other)))
        : Optional.empty();
  }

  private boolean isIrregular(int index) {
    SampledRow row = rows.get(index);
    boolean aboveBlank =
        rows.stream().limit(limit).skip(index + 1L).anyMatch(SampledRow::afterBlank);
    return row.cell(0).startsWith("#")
        || row.filled() > width
        || isSentence(index)
        || (aboveBlank && row.filled() == 2)
        || (row.filled() < full && (row.size() < width || isSparse(row)));
  }

  private boolean isSparse(SampledRow row) {
    return row.filled() * 2 <= full;
  }

  private boolean isSentence(int index) {
    return index + 1 < rows.size()
        && rows.get(index).hasSpaceAfterDelimiter()
        && !rows.get(index + 1).hasSpaceAfterDelimiter();
  }

  private boolean isHeaderBelowTitle(int index) {
    SampledRow row = rows.get(index);
    if (HeaderDetector.namesValues(sample, index)) {
      return row.values() == 0 || IntStream.range(0, index).noneMatch(this::mayBeHeader);
    }
    // Among nothing but words, only the shape of the rows above can tell.
    return row.values() == 0
        && row.filled() > 1
        && row.cells().stream().distinct().count() >= row.filled()
        && !HeaderDetector.isAboveValues(sample, index)
        && IntStream.range(0, index).allMatch(i -> isPlainlyTitle(i, rows.get(index).afterBlank()));
  }

  /** A short row may also be the header of a table in which one field lacks its quotes. */
  private boolean isPlainlyTitle(int index, boolean setApart) {
    SampledRow row = rows.get(index);
    if (row.size() != width && (row.cell(0).startsWith("#") || isSentence(index))) {
      return row.isComment() || width > 2 || row.size() > 1;
    }
    return row.filled() < full
        && (setApart || (row.size() < width ? width > 2 && isSparse(row) : row.filled() == 1));
  }

  /** A comment is a header only if it is the last, and has a name for each column. */
  private boolean mayBeHeader(int index) {
    SampledRow row = rows.get(index);
    if (row.isComment()) {
      return row.size() == width
          && !(index + 1 < rows.size() && rows.get(index + 1).isComment())
          && (width > 1 || row.cell(0).indexOf(' ') < 0)
          && HeaderDetector.isHeader(sample, index, true);
    }
    return !cannotBeRow(index) && HeaderDetector.namesValues(sample, index);
  }

  private boolean cannotBeRow(int index) {
    SampledRow row = rows.get(index);
    return row.isComment()
        ? row.size() != width || row.values() == 0
        : row.size() == 1 && width > 2 && row.values() == 0 && !sample.dialect().nullPadding();
  }

  /** Whether a row has names for groups of columns, with the columns' own names below it. */
  private boolean namesGroups(int index) {
    SampledRow row = rows.get(index);
    return index + 2 < rows.size()
        && row.values() == 0
        && row.cells().stream().filter(String::isEmpty).count() * 2 >= row.size()
        && rows.get(index + 1).cells().stream().allMatch(TypeInference::isWord)
        && HeaderDetector.namesValues(sample, index + 1);
  }
}
