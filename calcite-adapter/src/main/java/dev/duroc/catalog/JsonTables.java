package dev.duroc.catalog;

import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.survey.JsonSurvey;
import dev.duroc.catalog.survey.Preview;
import dev.duroc.catalog.survey.ReadOptions;
import dev.duroc.catalog.survey.Survey;
import dev.duroc.catalog.survey.TextFile;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Describes a table whose files hold JSON objects. */
final class JsonTables {
  private JsonTables() {}

  static Table describe(
      TableFiles files,
      List<TextFile> texts,
      @Nullable Declaration declaration,
      ReadOptions options) {
    Survey survey = Survey.of(options);
    JsonSurvey json = new JsonSurvey(survey);
    texts.forEach(json::read);
    List<String> keys = new ArrayList<>(json.keys());
    List<Table.Column> columns =
        declaration == null ? infer(survey, json) : place(declaration, keys, survey);
    if (columns.isEmpty()) {
      throw TableErrors.empty(files);
    }
    Set<Integer> unquoted =
        columns.stream()
            .filter(column -> column.type().inferred())
            .filter(
                column ->
                    column.type().name() == SqlTypeName.BOOLEAN
                        || SqlTypeName.NUMERIC_TYPES.contains(column.type().name()))
            .map(Table.Column::position)
            .collect(Collectors.toUnmodifiableSet());
    FileFormat.Json format =
        new FileFormat.Json(
            List.copyOf(keys),
            json.isLinewise(),
            declaration == null,
            unquoted,
            survey.findings(Set.of()));
    return Table.of(files, declaration, format, columns, Preview.NONE);
  }

  private static List<Table.Column> infer(Survey survey, JsonSurvey json) {
    Columns found = new Columns(survey, ',');
    List<Table.Column> columns = new ArrayList<>();
    for (String name : Columns.names(json.keys(), json.keys().size())) {
      int position = columns.size();
      columns.add(
          json.nestedType(position)
              .map(
                  type -> new Table.Column(name, ColumnType.of(type), true, position, Span.NOWHERE))
              .orElseGet(() -> found.infer(name, position)));
    }
    return columns;
  }

  /** Adds to {@code keys} the columns that no object seen has. */
  private static List<Table.Column> place(Declaration table, List<String> keys, Survey survey) {
    Columns found = new Columns(survey, ',');
    List<String> seen = List.copyOf(keys);
    List<Table.Column> columns = new ArrayList<>();
    for (Table.Column column : table.columns()) {
      int position =
          seen.contains(column.name())
              ? seen.indexOf(column.name())
              : Columns.positions(seen, column).stream().findFirst().orElse(keys.size());
      if (position == keys.size()) {
        keys.add(column.name());
        if (!seen.isEmpty()) {
          survey.note(position, TableErrors.noSuchKey(column, seen));
        }
      }
      columns.add(found.place(column, position));
    }
    return columns;
  }
}
