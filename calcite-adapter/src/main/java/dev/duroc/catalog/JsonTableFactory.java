package dev.duroc.catalog;

import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.sniffer.JsonSniffer;
import dev.duroc.catalog.sniffer.ReadOptions;
import dev.duroc.catalog.sniffer.SnifferState;
import dev.duroc.catalog.sniffer.TextFile;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltype.JsonSqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Builds the {@link Table} for files of JSON objects. */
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
        definition == null ? infer(state, json) : bindDeclared(definition, keys, state);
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
            json.isNewlineDelimited(),
            definition == null,
            unquoted,
            columns.stream()
                .filter(column -> column.type().scalar() instanceof JsonSqlType)
                .map(Table.Column::position)
                .collect(Collectors.toUnmodifiableSet()),
            state.result(Set.of()));
    return Table.of(files, definition, format, columns, state.sample());
  }

  private static List<Table.Column> infer(SnifferState state, JsonSniffer json) {
    ColumnInference inference = new ColumnInference(state, ',');
    List<Table.Column> columns = new ArrayList<>();
    for (String name : ColumnInference.names(json.keys(), json.keys().size())) {
      int position = columns.size();
      columns.add(
          json.nestedType(position)
              .map(
                  type -> new Table.Column(name, ColumnType.of(type), true, position, Span.NOWHERE))
              .orElseGet(() -> inference.infer(name, position)));
    }
    return columns;
  }

  /**
   * Binds the declared columns to keys, adding to {@code keys} those that no sampled object has.
   */
  private static List<Table.Column> bindDeclared(
      TableDefinition table, List<String> keys, SnifferState state) {
    ColumnInference inference = new ColumnInference(state, ',');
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
      columns.add(inference.bindDeclared(column, position));
    }
    return columns;
  }
}
