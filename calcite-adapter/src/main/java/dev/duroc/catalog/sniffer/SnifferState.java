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

/** What has been learnt from the files of one table so far. */
public final class SnifferState {
  public static final int MOST_COLUMNS = 2000;

  /** How much of a table's files is looked at, in characters, unless all of them must be. */
  private static final long SAMPLE = 1 << 20;

  private static final long GLANCE = 1 << 12;

  private final ReadOptions options;
  private final List<TypeCandidates> columns = new ArrayList<>();
  private final Map<String, RowRange> framings = new HashMap<>();
  private final List<SniffResult.Note> notes = new ArrayList<>();

  /** The kinds of warning that have been given, so that a folder's files do not repeat them. */
  private final Set<String> noted = new HashSet<>();

  /** The styles that the columns of dates (true) and of numbers (false) are certain to have. */
  private final Map<Boolean, Set<LocalizedValue.Style>> styles = new HashMap<>();

  private final boolean guesses;
  private long remaining;
  private boolean partial;
  private boolean blankLines;
  private boolean blankRows;
  private boolean comments;

  private SnifferState(ReadOptions options, long extent) {
    this.options = options;
    this.remaining = extent;
    this.guesses = extent > GLANCE;
  }

  public static SnifferState of(ReadOptions options) {
    return new SnifferState(options, extent(options));
  }

  /** A survey for a table whose rows can tell nothing that is not known. */
  public static SnifferState ofLayout(ReadOptions options) {
    return new SnifferState(
        options, options.count(ReadOption.SKIP_FOOTER) > 0 ? Long.MAX_VALUE : GLANCE);
  }

  /**
   * How far into a table's files to look. Only the end of a file tells which lines are its last.
   */
  public static long extent(ReadOptions options) {
    return options.is(ReadOption.SAMPLE, "all") || options.count(ReadOption.SKIP_FOOTER) > 0
        ? Long.MAX_VALUE
        : SAMPLE;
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

  /** Whether some rows were not looked at. */
  public boolean isPartial() {
    return partial;
  }

  public void note(int position, Diagnostic warning) {
    notes.add(new SniffResult.Note(position, warning));
  }

  /** Adds a warning about the whole table, unless it has had one of that kind. */
  public void noteOnce(String kind, Diagnostic warning) {
    if (noted.add(kind)) {
      note(SniffResult.Note.WHOLE_TABLE, warning);
    }
  }

  public SniffResult findings(Set<SniffResult.Check> checks) {
    return new SniffResult(
        Map.copyOf(framings), partial, List.copyOf(notes), Set.copyOf(checks), options.syntax());
  }

  /** The first of the hundred years that a year of two digits may be. */
  public int centuryStart() {
    return options.has(ReadOption.CENTURY_START)
        ? options.count(ReadOption.CENTURY_START)
        : LocalizedValue.CENTURY_START;
  }

  /**
   * How a column writes its numbers or dates. Its own fields come first, then the user's word, then
   * the fields of like columns.
   *
   * @param usual how numbers are written in files of this kind
   */
  public LocalizedValue.Style style(int position, SqlTypeName type, LocalizedValue.Style usual) {
    boolean date = TypeInference.isInstant(type);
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
   * Takes a file with no header on trust, if enough rows have been seen, and says whether it did.
   */
  public boolean passesOver(TextFile file) {
    if (wantsMore()) {
      return false;
    }
    frame(file, options.count(ReadOption.SKIP_HEADER), RowRange.TO_THE_END);
    return true;
  }

  /** Whether more rows should be looked at. Asking says that there are some. */
  boolean wantsMore() {
    partial |= guesses && remaining <= 0;
    return remaining > 0;
  }

  void spend(long characters) {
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

  void frame(TextFile file, long linesAbove, long lastLine) {
    RowRange rowRange = new RowRange(file.charset().name(), linesAbove, lastLine);
    if (!rowRange.equals(RowRange.PLAIN)) {
      framings.put(file.name(), rowRange);
    }
    if (file.charset().equals(TextDecoder.WINDOWS_1252) && !options.has(ReadOption.ENCODING)) {
      noteOnce("encoding", SnifferErrors.guessedEncoding(file));
    }
  }

  private Set<LocalizedValue.Style> stylesOf(boolean dates) {
    return columns.stream()
        .filter(column -> TypeInference.isValue(column.type()))
        .filter(column -> TypeInference.isInstant(column.type()) == dates)
        .flatMap(column -> column.style().stream())
        .collect(Collectors.toSet());
  }
}
