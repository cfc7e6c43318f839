package dev.duroc.catalog;

import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.SniffResult;
import dev.duroc.catalog.sniffer.CsvLayout;
import dev.duroc.catalog.sniffer.CsvSample;
import dev.duroc.catalog.sniffer.CsvSniffer;
import dev.duroc.catalog.sniffer.DialectDetector;
import dev.duroc.catalog.sniffer.HeaderDetector;
import dev.duroc.catalog.sniffer.ReadOption;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.catalog.sniffer.SnifferState;
import dev.duroc.catalog.sniffer.TextFile;
import dev.duroc.catalog.sniffer.TitleDetector;
import dev.duroc.catalog.sniffer.TypeInference;
import dev.duroc.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@link Table} for those files of delimited text that have the same header as the
 * first.
 */
final class CsvTableFactory {
  private final TableFiles files;
  private final List<TextFile> texts;
  private @Nullable TableDefinition definition;
  private final ReadOptions options;
  private final List<TextFile> otherHeaders = new ArrayList<>();

  CsvTableFactory(
      TableFiles files,
      List<TextFile> texts,
      @Nullable TableDefinition definition,
      ReadOptions options) {
    this.files = files;
    this.texts = texts;
    this.definition = definition;
    this.options = options;
  }

  Table describe() {
    return describe(files.mayHaveHeader(), newSnifferState());
  }

  /** The files that {@link #describe} left out. */
  List<TextFile> otherHeaders() {
    return otherHeaders;
  }

  private SnifferState newSnifferState() {
    return definition == null || files.isHandEdited()
        ? SnifferState.of(options)
        : SnifferState.ofLayout(options);
  }

  private Table describe(boolean quoted, SnifferState state) {
    CsvLayout first = null;
    otherHeaders.clear();
    for (TextFile text : texts) {
      if (first != null && !first.header() && !files.isHandEdited() && state.trySkip(text)) {
        continue;
      }
      String delimiters =
          first == null ? files.delimiters() : String.valueOf(first.sample().dialect().delimiter());
      CsvSample sample = DialectDetector.detect(text, delimiters, quoted, options);
      if (sample.usualWidth() > SnifferState.MAX_COLUMNS) {
        throw SnifferErrors.tooWide(text.name());
      }
      CsvLayout layout = layout(sample, first);
      if (first != null && first.header() && layout.header() && !hasSameHeader(layout, first)) {
        otherHeaders.add(text);
        continue;
      }
      CsvSniffer.Quotes quotes =
          new CsvSniffer(
                  state,
                  layout,
                  files.isHandEdited(text.name()),
                  texts.size() == 1,
                  declaredText(layout)::contains)
              .run();
      if (quotes != CsvSniffer.Quotes.VALID
          && quoted
          && sample.dialect().delimiter() == '\t'
          && !options.has(ReadOption.QUOTE)) {
        // Most programs that write tab-separated files do not quote, so a field may simply start
        // with a quote.
        SnifferState unquoted = newSnifferState();
        if (quotes == CsvSniffer.Quotes.JOIN_ROWS) {
          unquoted.noteOnce("quotes", SnifferErrors.quotesReadAsText(text));
        }
        return describe(false, unquoted);
      }
      if (first == null && !sample.rows().isEmpty() && definition == null) {
        layoutWarning(layout).ifPresent(warning -> state.noteOnce("layout", warning));
      }
      first = first == null && !sample.rows().isEmpty() ? layout : first;
    }
    if (first == null) {
      return withoutRows(state, quoted);
    }
    return definition == null ? inferred(state, first) : declared(state, first, definition);
  }

  /** Finds the layout of one file, which has a header if the first has. */
  private CsvLayout layout(CsvSample sample, @Nullable CsvLayout first) {
    if (sample.rows().isEmpty()) {
      return new CsvLayout(sample, 0, false);
    }
    int start = findTableStart(sample, first);
    if (first == null) {
      return definition == null
          ? inferLayout(sample, start)
          : declaredLayout(sample, start, definition);
    } else if (!first.header()) {
      return new CsvLayout(sample, titleRowsWithoutHeader(sample), false);
    }
    return new CsvLayout(sample, start, true);
  }

  /** Fails if the headers share no name, since the files are then of different tables. */
  private static boolean hasSameHeader(CsvLayout layout, CsvLayout first) {
    if (layout.names().stream()
        .noneMatch(name -> first.names().stream().anyMatch(name::equalsIgnoreCase))) {
      throw CatalogErrors.differentHeaders(first, layout);
    }
    return String.join("\n", layout.names()).equalsIgnoreCase(String.join("\n", first.names()));
  }

  private int findTableStart(CsvSample sample, @Nullable CsvLayout first) {
    if (!detectsTitle()) {
      return 0;
    }
    TitleDetector titles = new TitleDetector(sample);
    if (options.is(ReadOption.HEADER, "false")) {
      return titleRowsWithoutHeader(sample);
    } else if (first != null && first.header()) {
      return titles.findTableStart(row -> row.cells().equals(first.first().cells()));
    } else if (definition != null && definition.columns().size() > 1) {
      List<Table.Column> columns = definition.columns();
      return titles.findTableStart(
          row ->
              columns.stream()
                  .noneMatch(column -> ColumnInference.positions(row.cells(), column).isEmpty()));
    }
    return isLinesOfText(sample) && !sample.looksSpaceSeparated() ? 0 : titles.findTableStart();
  }

  /** The number of title rows to skip in a file that has no header. */
  private int titleRowsWithoutHeader(CsvSample sample) {
    return detectsTitle() && sample.usualWidth() > 1
        ? new TitleDetector(sample).firstPossibleRow()
        : 0;
  }

  private boolean detectsTitle() {
    return files.isHandEdited() && !options.has(ReadOption.SKIP_HEADER);
  }

  private boolean isLinesOfText(CsvSample sample) {
    return sample.usualWidth() == 1 && files.extension().equals("txt");
  }

  /** Returns a warning if the start of the first file has another plausible layout. */
  private Optional<Diagnostic> layoutWarning(CsvLayout layout) {
    CsvSample sample = layout.sample();
    if (files.isHandEdited()
        && !options.has(ReadOption.DELIMITER)
        && sample.looksSpaceSeparated()) {
      return Optional.of(
          SnifferErrors.mayBeSpaceSeparated(sample.file(), sample.dialect().delimiter()));
    } else if (options.has(ReadOption.HEADER) || !files.mayHaveHeader()) {
      return Optional.empty();
    }
    return HeaderDetector.ambiguityWarning(layout, !files.isHandEdited())
        .or(
            () ->
                detectsTitle()
                    ? new TitleDetector(sample).ambiguityWarning(layout)
                    : Optional.empty());
  }

  private CsvLayout inferLayout(CsvSample sample, int start) {
    boolean header =
        options
            .get(ReadOption.HEADER)
            .map(Boolean::parseBoolean)
            .orElseGet(
                () ->
                    files.mayHaveHeader()
                        && HeaderDetector.isHeader(sample, start, !isLinesOfText(sample)));
    CsvLayout layout = new CsvLayout(sample, start, header);
    if (layout.first().size() < layout.width() - (layout.endsBlank() ? 1 : 0)
        && (header || !sample.dialect().nullPadding())) {
      throw SnifferErrors.ragged(layout);
    }
    return layout;
  }

  private CsvLayout declaredLayout(CsvSample sample, int start, TableDefinition whole) {
    boolean amongOthers = files.files().size() > 1 || files.files().get(0).name().contains("=");
    TableDefinition table =
        amongOthers ? DeclaredHeaderMatcher.withColumnsIn(sample.rows().get(start), whole) : whole;
    definition = table;
    if (options.get(ReadOption.HEADER).map(Boolean::parseBoolean).orElse(files.mayHaveHeader())
        && DeclaredHeaderMatcher.isHeader(sample, start, table, options)) {
      return new CsvLayout(sample, start, true);
    } else if (table.columns().size() > 1 || sample.usualWidth() == 1) {
      return new CsvLayout(
          sample, table.columns().size() > 1 ? titleRowsWithoutHeader(sample) : 0, false);
    }
    // The text of the only column may contain characters that other files use as delimiters.
    String usual = files.delimiters().substring(0, 1);
    return new CsvLayout(
        DialectDetector.detect(sample.file(), usual, sample.dialect().quoted(), options), 0, false);
  }

  private Set<Integer> declaredText(CsvLayout layout) {
    List<Table.Column> columns = definition == null ? List.of() : definition.columns();
    List<String> names = layout.names();
    Set<Integer> positions = new HashSet<>();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).type().name() == SqlTypeName.VARCHAR) {
        positions.addAll(
            layout.header() ? ColumnInference.positions(names, columns.get(i)) : List.of(i));
      }
    }
    return positions;
  }

  private Table inferred(SnifferState state, CsvLayout layout) {
    CsvDialect dialect = layout.sample().dialect();
    boolean trailingDelimiter = !files.extension().isEmpty() && endsInDelimiter(state, layout);
    int width = layout.width() - (trailingDelimiter ? 1 : 0);
    ColumnInference inference = new ColumnInference(state, dialect.delimiter());
    List<Table.Column> columns = new ArrayList<>();
    ColumnInference.names(layout.names(), width)
        .forEach(name -> columns.add(inference.infer(name, columns.size())));
    return table(state, columns, format(state, dialect, width, layout.header(), trailingDelimiter));
  }

  private Table declared(SnifferState state, CsvLayout layout, TableDefinition table) {
    CsvDialect dialect = layout.sample().dialect();
    ColumnInference inference = new ColumnInference(state, dialect.delimiter());
    List<Table.Column> columns = new ArrayList<>();
    for (Table.Column column : table.columns()) {
      int position =
          layout.header()
              ? ColumnInference.positions(layout.names(), column).get(0)
              : columns.size();
      columns.add(inference.bindDeclared(column, position));
    }
    boolean trailingDelimiter =
        endsInDelimiter(state, layout) && (layout.header() || layout.width() > columns.size());
    int width = layout.header() ? layout.width() - (trailingDelimiter ? 1 : 0) : columns.size();
    return table(state, columns, format(state, dialect, width, layout.header(), trailingDelimiter));
  }

  private Table withoutRows(SnifferState state, boolean quoted) {
    if (definition == null) {
      throw CatalogErrors.empty(files);
    }
    char delimiter = options.delimiter().orElse(files.delimiters()).charAt(0);
    List<Table.Column> columns = definition.columns();
    return table(
        state,
        columns,
        format(state, options.dialect(delimiter, quoted), columns.size(), false, false));
  }

  private static boolean endsInDelimiter(SnifferState state, CsvLayout layout) {
    return layout.endsBlank() && state.column(layout.width() - 1).isBlank();
  }

  private FileFormat.Table format(
      SnifferState state,
      CsvDialect dialect,
      int width,
      boolean header,
      boolean trailingDelimiter) {
    boolean skipsBlankRows =
        options.get(ReadOption.BLANK_ROWS).map("skip"::equals).orElse(files.isHandEdited());
    return new FileFormat.Table(
        dialect,
        width,
        header,
        trailingDelimiter || files.extension().equals("tbl"),
        skipsBlankRows && width > 1,
        state.result(checks(state, dialect, width)));
  }

  /** The checks that a scan must make, in both the sampled rows and the rest. */
  private Set<SniffResult.Check> checks(SnifferState state, CsvDialect dialect, int width) {
    Set<SniffResult.Check> checks = EnumSet.noneOf(SniffResult.Check.class);
    if (files.isHandEdited()) {
      if (!options.has(ReadOption.COMMENT)) {
        checks.add(SniffResult.Check.COMMENTS);
      }
      if (!options.has(ReadOption.QUOTE) && dialect.quoted()) {
        checks.add(SniffResult.Check.STRAY_QUOTES);
      }
      if (!options.has(ReadOption.SKIP_FOOTER)
          && (width > 1 || TypeInference.isTypedValue(state.column(0).type()))) {
        checks.add(SniffResult.Check.FOOTER);
      }
      if (state.isPartial() && width > 1 && !state.hasSuspectRow()) {
        checks.add(SniffResult.Check.SUSPECT_ROWS);
      }
    }
    return checks;
  }

  private Table table(SnifferState state, List<Table.Column> columns, FileFormat.Table format) {
    return Table.of(files, definition, format, columns, state.sample());
  }
}
