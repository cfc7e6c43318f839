package dev.duroc.catalog.sniffer;

import dev.duroc.diagnostic.Diagnostic;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds where a table starts, below any title, comments or export details. It looks for the first
 * row that has the shape of the table's body. The rows above are skipped only if that row is a
 * header, or if they can be neither a header nor data.
 */
public final class TitleDetector {
  /** The maximum number of rows above a table, not counting comments. */
  private static final int MAX_TITLE_ROWS = 20;

  private final CsvSample sample;
  private final List<SampledRow> rows;
  private final int width;

  /** The maximum number of fields that a row of the body fills. */
  private final int maxFilledWidth;

  private final int limit;

  public TitleDetector(CsvSample sample) {
    this.sample = sample;
    this.rows = sample.rows();
    this.width = sample.usualWidth();
    this.maxFilledWidth =
        sample.uncommented().stream()
            .filter(row -> row.size() == width)
            .mapToInt(SampledRow::filledWidth)
            .max()
            .orElse(0);
    this.limit = Math.min(rows.size(), MAX_TITLE_ROWS + rows.size() - sample.uncommented().size());
  }

  /** Returns the index in the sample of the table's first row. */
  public int findTableStart() {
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
      if ((header < 0 || rows.get(i).filledWidth() > rows.get(header).filledWidth())
          && mayBeHeader(i)) {
        header = i;
      }
    }
    return header >= 0 ? header : firstPossibleRow();
  }

  /** Returns the index of the first row of a table whose header can be recognised. */
  public int findTableStart(Predicate<SampledRow> isHeader) {
    return IntStream.range(0, limit)
        .takeWhile(i -> i == 0 || rows.get(i - 1).typedValueCount() == 0 || isIrregular(i - 1))
        .filter(i -> isHeader.test(rows.get(i)))
        .findFirst()
        .orElseGet(this::findTableStart);
  }

  /** Returns the index of the first row of a table that has no header. */
  public int firstPossibleRow() {
    return IntStream.range(0, limit).filter(i -> !cannotBeRow(i)).findFirst().orElse(0);
  }

  /** Returns a warning if the header looks like a title, and a row below it looks like a header. */
  public Optional<Diagnostic> ambiguityWarning(CsvLayout layout) {
    int start = layout.tableStart();
    if (!layout.header()
        || start + 2 >= rows.size()
        || HeaderDetector.namesTypedColumn(sample, start)) {
      return Optional.empty();
    }
    OptionalInt later =
        IntStream.range(start + 2, Math.min(limit, rows.size() - 2))
            .filter(i -> HeaderDetector.namesEveryColumn(sample, i))
            .findFirst();
    if (later.isPresent()) {
      return Optional.of(SnifferErrors.mayBeTitle(layout, rows.get(later.getAsInt())));
    }
    boolean doubleSpaced = rows.stream().skip(start + 1L).allMatch(SampledRow::afterBlank);
    OptionalInt setApart =
        IntStream.range(start + 1, Math.min(limit, rows.size() - 1))
            .filter(i -> rows.get(i).afterBlank() && !doubleSpaced)
            .findFirst();
    int other = setApart.orElse(start + 1);
    return (setApart.isPresent() || isIrregular(start)) && rows.get(other).typedValueCount() == 0
        ? Optional.of(SnifferErrors.mayBeTitle(layout, rows.get(other)))
        : Optional.empty();
  }

  private boolean isIrregular(int index) {
    SampledRow row = rows.get(index);
    boolean aboveBlank =
        rows.stream().limit(limit).skip(index + 1L).anyMatch(SampledRow::afterBlank);
    return row.cell(0).startsWith("#")
        || row.filledWidth() > width
        || isSentence(index)
        || (aboveBlank && row.filledWidth() == 2)
        || (row.filledWidth() < maxFilledWidth && (row.size() < width || isSparse(row)));
  }

  private boolean isSparse(SampledRow row) {
    return row.filledWidth() * 2 <= maxFilledWidth;
  }

  private boolean isSentence(int index) {
    return index + 1 < rows.size()
        && rows.get(index).hasSpaceAfterDelimiter()
        && !rows.get(index + 1).hasSpaceAfterDelimiter();
  }

  private boolean isHeaderBelowTitle(int index) {
    SampledRow row = rows.get(index);
    if (HeaderDetector.namesTypedColumn(sample, index)) {
      return row.typedValueCount() == 0 || IntStream.range(0, index).noneMatch(this::mayBeHeader);
    }
    // When every field is text, only the shape of the rows above can decide.
    return row.typedValueCount() == 0
        && row.filledWidth() > 1
        && row.cells().stream().distinct().count() >= row.filledWidth()
        && !HeaderDetector.isAboveTypedColumn(sample, index)
        && IntStream.range(0, index).allMatch(i -> isClearlyTitle(i, rows.get(index).afterBlank()));
  }

  /**
   * Whether a row is clearly a title. A short row may instead be the header of a table in which one
   * field lacks its quotes.
   */
  private boolean isClearlyTitle(int index, boolean setApart) {
    SampledRow row = rows.get(index);
    if (row.size() != width && (row.cell(0).startsWith("#") || isSentence(index))) {
      return row.isComment() || width > 2 || row.size() > 1;
    }
    return row.filledWidth() < maxFilledWidth
        && (setApart || (row.size() < width ? width > 2 && isSparse(row) : row.filledWidth() == 1));
  }

  /** A comment can be a header only if it is the last comment, and has a name for each column. */
  private boolean mayBeHeader(int index) {
    SampledRow row = rows.get(index);
    if (row.isComment()) {
      return row.size() == width
          && !(index + 1 < rows.size() && rows.get(index + 1).isComment())
          && (width > 1 || row.cell(0).indexOf(' ') < 0)
          && HeaderDetector.isHeader(sample, index, true);
    }
    return !cannotBeRow(index) && HeaderDetector.namesTypedColumn(sample, index);
  }

  private boolean cannotBeRow(int index) {
    SampledRow row = rows.get(index);
    return row.isComment()
        ? row.size() != width || row.typedValueCount() == 0
        : row.size() == 1
            && width > 2
            && row.typedValueCount() == 0
            && !sample.dialect().nullPadding();
  }

  /** Whether a row names groups of columns, with the columns' own names in the row below. */
  private boolean namesGroups(int index) {
    SampledRow row = rows.get(index);
    return index + 2 < rows.size()
        && row.typedValueCount() == 0
        && row.cells().stream().filter(String::isEmpty).count() * 2 >= row.size()
        && rows.get(index + 1).cells().stream().allMatch(TypeInference::isText)
        && HeaderDetector.namesTypedColumn(sample, index + 1);
  }
}
