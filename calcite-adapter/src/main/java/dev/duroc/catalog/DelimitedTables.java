package dev.duroc.catalog;

import dev.duroc.algebra.CsvDialect;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.Findings;
import dev.duroc.catalog.survey.DelimitedSurvey;
import dev.duroc.catalog.survey.HeaderDetection;
import dev.duroc.catalog.survey.Layout;
import dev.duroc.catalog.survey.Opening;
import dev.duroc.catalog.survey.Option;
import dev.duroc.catalog.survey.ReadOptions;
import dev.duroc.catalog.survey.Survey;
import dev.duroc.catalog.survey.SurveyErrors;
import dev.duroc.catalog.survey.TextFile;
import dev.duroc.catalog.survey.TitleDetection;
import dev.duroc.catalog.survey.TypeInference;
import dev.duroc.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Describes a table whose files are delimited text. */
final class DelimitedTables {
  private final TableFiles files;
  private final List<TextFile> texts;
  private final @Nullable Declaration declaration;
  private final ReadOptions options;

  DelimitedTables(
      TableFiles files,
      List<TextFile> texts,
      @Nullable Declaration declaration,
      ReadOptions options) {
    this.files = files;
    this.texts = texts;
    this.declaration = declaration;
    this.options = options;
  }

  Table describe() {
    return describe(files.mayHaveHeader(), newSurvey());
  }

  private Survey newSurvey() {
    return declaration == null || files.savedByHand()
        ? Survey.of(options)
        : Survey.ofLayout(options);
  }

  private Table describe(boolean quoted, Survey survey) {
    Layout first = null;
    for (TextFile text : texts) {
      if (first != null && !first.header() && !files.savedByHand() && survey.passesOver(text)) {
        continue;
      }
      String delimiters =
          first == null
              ? files.delimiters()
              : String.valueOf(first.opening().dialect().delimiter());
      Opening opening = Opening.of(text, delimiters, quoted, options);
      if (opening.usualWidth() > Survey.MOST_COLUMNS) {
        throw SurveyErrors.tooWide(text.name());
      }
      Layout layout = layout(opening, first);
      DelimitedSurvey.Quotes quotes =
          new DelimitedSurvey(
                  survey, layout, files.savedByHand(text.name()), declaredText(layout)::contains)
              .run();
      if (quotes != DelimitedSurvey.Quotes.SOUND
          && quoted
          && opening.dialect().delimiter() == '\t'
          && !options.has(Option.QUOTE)) {
        // Most programs that write tabs do not quote, so a field may simply start with a quote.
        Survey unquoted = newSurvey();
        if (quotes == DelimitedSurvey.Quotes.JOIN_ROWS) {
          unquoted.noteOnce("quotes", SurveyErrors.quotesReadAsText(text));
        }
        return describe(false, unquoted);
      }
      if (first == null && !opening.rows().isEmpty() && declaration == null) {
        doubt(layout).ifPresent(warning -> survey.noteOnce("layout", warning));
      }
      first = first == null && !opening.rows().isEmpty() ? layout : first;
    }
    if (first == null) {
      return withoutRows(survey, quoted);
    }
    return declaration == null ? inferred(survey, first) : declared(survey, first, declaration);
  }

  /** The files of one table are read by position, so all must have the header of the first. */
  private Layout layout(Opening opening, @Nullable Layout first) {
    if (opening.rows().isEmpty()) {
      return new Layout(opening, 0, false);
    }
    int top = top(opening, first);
    if (first == null) {
      return declaration == null
          ? inferLayout(opening, top)
          : declaredLayout(opening, top, declaration);
    } else if (!first.header()) {
      return new Layout(opening, titleOfRows(opening), false);
    }
    Layout layout = new Layout(opening, top, true);
    if (!String.join("\n", layout.names()).equalsIgnoreCase(String.join("\n", first.names()))) {
      throw TableErrors.differentHeaders(first, layout);
    }
    return layout;
  }

  private int top(Opening opening, @Nullable Layout first) {
    if (!findsTitle()) {
      return 0;
    }
    TitleDetection titles = new TitleDetection(opening);
    if (options.is(Option.HEADER, "false")) {
      return titleOfRows(opening);
    } else if (first != null && first.header()) {
      return titles.top(row -> row.cells().equals(first.first().cells()));
    } else if (declaration != null && declaration.columns().size() > 1) {
      List<Table.Column> columns = declaration.columns();
      return titles.top(
          row ->
              columns.stream()
                  .noneMatch(column -> Columns.positions(row.cells(), column).isEmpty()));
    }
    return isLinesOfText(opening) && !opening.looksSpaceSeparated() ? 0 : titles.top();
  }

  /** How many rows to skip in a file that has no header. */
  private int titleOfRows(Opening opening) {
    return findsTitle() && opening.usualWidth() > 1
        ? new TitleDetection(opening).firstPossibleRow()
        : 0;
  }

  private boolean findsTitle() {
    return files.savedByHand() && !options.has(Option.SKIP_HEADER);
  }

  private boolean isLinesOfText(Opening opening) {
    return opening.usualWidth() == 1 && files.extension().equals("txt");
  }

  /** A warning, if the start of the first file could as well be read in another way. */
  private Optional<Diagnostic> doubt(Layout layout) {
    Opening opening = layout.opening();
    if (files.savedByHand() && !options.has(Option.DELIMITER) && opening.looksSpaceSeparated()) {
      return Optional.of(
          SurveyErrors.mayBeSpaceSeparated(opening.file(), opening.dialect().delimiter()));
    } else if (options.has(Option.HEADER) || !files.mayHaveHeader()) {
      return Optional.empty();
    }
    return HeaderDetection.doubt(layout, !files.savedByHand())
        .or(() -> findsTitle() ? new TitleDetection(opening).doubt(layout) : Optional.empty());
  }

  private Layout inferLayout(Opening opening, int top) {
    boolean header =
        options
            .get(Option.HEADER)
            .map(Boolean::parseBoolean)
            .orElseGet(
                () ->
                    files.mayHaveHeader()
                        && HeaderDetection.isHeader(opening, top, !isLinesOfText(opening)));
    Layout layout = new Layout(opening, top, header);
    if (layout.first().size() < layout.width() - (layout.endsBlank() ? 1 : 0)
        && (header || !opening.dialect().nullPadding())) {
      throw SurveyErrors.ragged(layout);
    }
    return layout;
  }

  private Layout declaredLayout(Opening opening, int top, Declaration table) {
    if (options.get(Option.HEADER).map(Boolean::parseBoolean).orElse(files.mayHaveHeader())
        && DeclaredHeaders.isHeader(opening, top, table, options)) {
      return new Layout(opening, top, true);
    } else if (table.columns().size() > 1 || opening.usualWidth() == 1) {
      return new Layout(opening, table.columns().size() > 1 ? titleOfRows(opening) : 0, false);
    }
    // The one column's text may hold what another file might use as a delimiter.
    String usual = files.delimiters().substring(0, 1);
    return new Layout(
        Opening.of(opening.file(), usual, opening.dialect().quoted(), options), 0, false);
  }

  private Set<Integer> declaredText(Layout layout) {
    List<Table.Column> columns = declaration == null ? List.of() : declaration.columns();
    List<String> names = layout.names();
    Set<Integer> positions = new HashSet<>();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).type().name() == SqlTypeName.VARCHAR) {
        positions.addAll(layout.header() ? Columns.positions(names, columns.get(i)) : List.of(i));
      }
    }
    return positions;
  }

  private Table inferred(Survey survey, Layout layout) {
    CsvDialect dialect = layout.opening().dialect();
    boolean spare = !files.extension().isEmpty() && endsInDelimiter(survey, layout);
    int width = layout.width() - (spare ? 1 : 0);
    Columns found = new Columns(survey, dialect.delimiter());
    List<Table.Column> columns = new ArrayList<>();
    Columns.names(layout.names(), width)
        .forEach(name -> columns.add(found.infer(name, columns.size())));
    return table(survey, columns, format(survey, dialect, width, layout.header(), spare));
  }

  private Table declared(Survey survey, Layout layout, Declaration table) {
    CsvDialect dialect = layout.opening().dialect();
    Columns found = new Columns(survey, dialect.delimiter());
    List<Table.Column> columns = new ArrayList<>();
    for (Table.Column column : table.columns()) {
      int position =
          layout.header() ? Columns.positions(layout.names(), column).get(0) : columns.size();
      columns.add(found.place(column, position));
    }
    boolean spare =
        endsInDelimiter(survey, layout) && (layout.header() || layout.width() > columns.size());
    int width = layout.header() ? layout.width() - (spare ? 1 : 0) : columns.size();
    return table(survey, columns, format(survey, dialect, width, layout.header(), spare));
  }

  private Table withoutRows(Survey survey, boolean quoted) {
    if (declaration == null) {
      throw TableErrors.empty(files);
    }
    char delimiter = options.delimiter().orElse(files.delimiters()).charAt(0);
    List<Table.Column> columns = declaration.columns();
    return table(
        survey,
        columns,
        format(survey, options.dialect(delimiter, quoted), columns.size(), false, false));
  }

  private static boolean endsInDelimiter(Survey survey, Layout layout) {
    return layout.endsBlank() && survey.column(layout.width() - 1).isBlank();
  }

  private FileFormat.Table format(
      Survey survey, CsvDialect dialect, int width, boolean header, boolean spare) {
    boolean skipsBlankRows =
        options.get(Option.BLANK_ROWS).map("skip"::equals).orElse(files.savedByHand());
    return new FileFormat.Table(
        dialect,
        width,
        header,
        spare || files.extension().equals("tbl"),
        skipsBlankRows && width > 1,
        survey.findings(checks(survey, dialect, width)));
  }

  /** What a scan looks for, in the rows that were surveyed and in those that were not. */
  private Set<Findings.Check> checks(Survey survey, CsvDialect dialect, int width) {
    Set<Findings.Check> checks = EnumSet.noneOf(Findings.Check.class);
    if (files.savedByHand()) {
      if (!options.has(Option.COMMENT)) {
        checks.add(Findings.Check.COMMENTS);
      }
      if (!options.has(Option.QUOTE) && dialect.quoted()) {
        checks.add(Findings.Check.STRAY_QUOTES);
      }
      if (!options.has(Option.SKIP_FOOTER)
          && (width > 1 || TypeInference.isValue(survey.column(0).type()))) {
        checks.add(Findings.Check.FOOTER);
      }
    }
    return checks;
  }

  private Table table(Survey survey, List<Table.Column> columns, FileFormat.Table format) {
    return Table.of(files, declaration, format, columns, survey.preview());
  }
}
