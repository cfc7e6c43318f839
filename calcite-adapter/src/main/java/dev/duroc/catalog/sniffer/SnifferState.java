package dev.duroc.catalog.sniffer;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.algebra.RowRange;
import dev.duroc.algebra.SniffResult;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.records.TextDecoder;
import dev.duroc.sqltype.LocalizedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.type.SqlTypeName;

/** What the sniffers have observed so far in the files of one table. */
public final class SnifferState {
  public static final int MAX_COLUMNS = 2000;

  /** The number of characters to sample from a table's files, unless they must be read in full. */
  private static final long SAMPLE_CHARS = 1 << 20;

  private static final long LAYOUT_SAMPLE_CHARS = 1 << 12;

  private final ReadOptions options;
  private final List<TypeCandidates> columns = new ArrayList<>();
  private final Map<String, RowRange> rowRanges = new HashMap<>();
  private final List<SniffResult.Note> notes = new ArrayList<>();

  /** The kinds of warning already issued, so that the files of a folder do not repeat them. */
  private final Set<String> noted = new HashSet<>();

  /**
   * The styles that the date columns (key true) and the numeric columns (key false) are known to
   * have.
   */
  private final Map<Boolean, Set<LocalizedValue.Style>> styles = new HashMap<>();

  private final boolean infersTypes;
  private long remaining;
  private boolean partial;
  private boolean blankLines;
  private boolean blankRows;
  private boolean comments;

  private SnifferState(ReadOptions options, long sampleSize) {
    this.options = options;
    this.remaining = sampleSize;
    this.infersTypes = sampleSize > LAYOUT_SAMPLE_CHARS;
  }

  public static SnifferState of(ReadOptions options) {
    return new SnifferState(options, sampleSize(options));
  }

  /**
   * Creates a state that samples only enough to find the layout, for a table whose rows can add
   * nothing to what is known.
   */
  public static SnifferState ofLayout(ReadOptions options) {
    return new SnifferState(
        options, options.count(ReadOption.SKIP_FOOTER) > 0 ? Long.MAX_VALUE : LAYOUT_SAMPLE_CHARS);
  }

  /**
   * The number of characters to sample from a table's files. Skipping footer lines requires reading
   * to the end.
   */
  public static long sampleSize(ReadOptions options) {
    return options.is(ReadOption.SAMPLE, "all") || options.count(ReadOption.SKIP_FOOTER) > 0
        ? Long.MAX_VALUE
        : SAMPLE_CHARS;
  }

  public ReadOptions options() {
    return options;
  }

  public TypeCandidates column(int position) {
    while (columns.size() <= position) {
      columns.add(new TypeCandidates());
    }
    return columns.get(position);
  }

  public FileSample sample() {
    return new FileSample(
        columns.stream().map(TypeCandidates::examples).toList(), blankLines, blankRows, comments);
  }

  /** Whether some rows were not sampled. */
  public boolean isPartial() {
    return partial;
  }

  public void note(int position, Diagnostic warning) {
    notes.add(new SniffResult.Note(position, warning));
  }

  /** Adds a warning about the whole table, unless there is already one of that kind. */
  public void noteOnce(String kind, Diagnostic warning) {
    if (noted.add(kind)) {
      note(SniffResult.Note.WHOLE_TABLE, warning);
    }
  }

  /** Whether a row has been reported as a possible subtotal or comment. */
  public boolean hasSuspectRow() {
    return noted.contains("subtotal") || noted.contains("possible comment");
  }

  public SniffResult result(Set<SniffResult.Check> checks) {
    return new SniffResult(
        Map.copyOf(rowRanges), partial, List.copyOf(notes), Set.copyOf(checks), options.syntax());
  }

  /** The first year of the hundred-year window for two-digit years. */
  public int centuryStart() {
    return options.has(ReadOption.CENTURY_START)
        ? options.count(ReadOption.CENTURY_START)
        : LocalizedValue.CENTURY_START;
  }

  /**
   * Returns the style of a column's numbers or dates. Its own fields take precedence, then the
   * user's option, then the other columns of the same kind.
   *
   * @param usual the default number style for files of this kind
   */
  public LocalizedValue.Style style(int position, SqlTypeName type, LocalizedValue.Style usual) {
    boolean date = TypeInference.isDateOrTimestamp(type);
    Set<LocalizedValue.Style> others = styles.computeIfAbsent(date, this::stylesOf);
    return column(position)
        .style()
        .or(() -> options.style(date ? ReadOption.DATE_ORDER : ReadOption.DECIMAL_MARK))
        .orElse(
            others.size() == 1
                ? others.iterator().next()
                : date ? LocalizedValue.Style.UNKNOWN : usual);
  }

  /**
   * Skips sniffing a file that has no header, if enough rows have been sampled. Returns whether the
   * file was skipped.
   */
  public boolean trySkip(TextFile file) {
    if (needsMoreRows()) {
      return false;
    }
    recordRowRange(file, options.count(ReadOption.SKIP_HEADER), RowRange.END_OF_FILE);
    return true;
  }

  /**
   * Whether more rows should be sampled. Call this only if more rows exist, since it records that
   * the sample is partial.
   */
  boolean needsMoreRows() {
    partial |= infersTypes && remaining <= 0;
    return remaining > 0;
  }

  void consume(long characters) {
    remaining -= characters;
  }

  void add(SampledRow row, int width, String file) {
    for (int i = 0; i < width; i++) {
      column(i)
          .add(
              requireNonNullElse(i < row.size() ? row.fields().get(i) : null, ""),
              file,
              row.line());
    }
  }

  void startFile() {
    columns.forEach(TypeCandidates::startFile);
  }

  void sawComment() {
    comments = true;
  }

  void sawBlank(int fields) {
    blankLines |= fields == 1;
    blankRows |= fields > 1;
  }

  void recordRowRange(TextFile file, long linesAbove, long lastLine) {
    RowRange rowRange = new RowRange(file.charset().name(), linesAbove, lastLine);
    if (!rowRange.equals(RowRange.PLAIN)) {
      rowRanges.put(file.name(), rowRange);
    }
    if (file.charset().equals(TextDecoder.WINDOWS_1252) && !options.has(ReadOption.ENCODING)) {
      noteOnce("encoding", SnifferErrors.guessedEncoding(file));
    }
  }

  private Set<LocalizedValue.Style> stylesOf(boolean dates) {
    return columns.stream()
        .filter(column -> TypeInference.isTypedValue(column.type()))
        .filter(column -> TypeInference.isDateOrTimestamp(column.type()) == dates)
        .flatMap(column -> column.style().stream())
        .collect(Collectors.toSet());
  }
}
