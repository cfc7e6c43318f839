package dev.duroc.catalog;

import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.sniffer.FileSample;
import dev.duroc.catalog.sniffer.JsonSniffer;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.SnifferState;
import dev.duroc.catalog.sniffer.TextFile;
import dev.duroc.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Describes a table whose files hold JSON objects. */
final class JsonTableFactory {
  private JsonTableFactory() {}

  static Table describe(
      TableFiles files,
      List<TextFile> texts,
      @Nullable TableDefinition definition,
      ReadOptions options) {
    SnifferState state = SnifferState.of(options);
    JsonSniffer json = new JsonSniffer(state);
    texts.forEach(json::read);
    List<String> keys = new ArrayList<>(json.keys());
    List<Table.Column> columns =
        definition == null ? infer(state, json) : place(definition, keys, state);
    if (columns.isEmpty()) {
      throw CatalogErrors.empty(files);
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
            definition == null,
            unquoted,
            state.findings(Set.of()));
    return Table.of(files, definition, format, columns, FileSample.NONE);
  }

  private static List<Table.Column> infer(SnifferState state, JsonSniffer json) {
    ColumnInference found = new ColumnInference(state, ',');
    List<Table.Column> columns = new ArrayList<>();
    for (String name : ColumnInference.names(json.keys(), json.keys().size())) {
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
  private static List<Table.Column> place(
      TableDefinition table, List<String> keys, SnifferState state) {
    ColumnInference found = new ColumnInference(state, ',');
    List<String> seen = List.copyOf(keys);
    List<Table.Column> columns = new ArrayList<>();
    for (Table.Column column : table.columns()) {
      int position =
          seen.contains(column.name())
              ? seen.indexOf(column.name())
              : ColumnInference.positions(seen, column).stream().findFirst().orElse(keys.size());
      if (position == keys.size()) {
        keys.add(column.name());
        if (!seen.isEmpty()) {
          state.note(position, CatalogErrors.noSuchKey(column, seen));
        }
      }
      columns.add(found.place(column, position));
    }
    return columns;
  }
}
