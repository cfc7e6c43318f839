package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.SqlPlanner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Reads queries, and then says what the tables that they need and lack might look like.
 *
 * <p>A column is first placed where that is certain: it is named with its table, or there is only
 * one. Any other goes to a table that some query has shown to have it, or else to the one whose
 * name it starts like, or else to the first.
 */
public final class SchemaInference {
  private record Step(Span text, SqlNode query, @Nullable String name, List<String> columns) {}

  private final Function<String, Optional<RelDataType>> known;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, InferredColumns> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Starts with the tables that there are, whose columns {@code known} gives. */
  public SchemaInference(Function<String, Optional<RelDataType>> known) {
    this.known = known;
  }

  /** Takes in a query, with the name and the columns by which later ones may read its rows. */
  public void add(Span query, @Nullable String name, List<String> columns) {
    steps.add(new Step(query, SqlPlanner.parse(query), name, columns));
  }

  /** For each table that is lacking, the type of each column by its name, in order. */
  public Map<String, Map<String, String>> guesses() {
    // The last walk lets what the guesses have shown reach the queries that came before them.
    List.of(false, true, true).forEach(this::walk);
    Map<String, Map<String, String>> guesses = new LinkedHashMap<>();
    for (InferredColumns table : tables.values()) {
      if (!table.open().isEmpty()) {
        guesses.put(
            table.name(),
            table.columns().isEmpty()
                ? Map.of("first_column", "VARCHAR")
                : ImmutableMap.copyOf(Maps.transformValues(table.columns(), TypeConstraint::type)));
      }
    }
    return guesses;
  }

  private void walk(boolean guessing) {
    InferenceScope script = new InferenceScope(null);
    QueryAnalyzer queries =
        new QueryAnalyzer(name -> tables.computeIfAbsent(name, this::describe), guessing);
    for (Step step : steps) {
      try {
        InferredColumns result = queries.query(step.query(), script);
        if (step.name() != null) {
          InferredColumns named = new InferredColumns(step.name(), false);
          step.columns()
              .forEach(
                  column ->
                      named.put(
                          column,
                          requireNonNull(
                              Iterables.get(
                                  result.columns().values(),
                                  named.columns().size(),
                                  TypeConstraint.of()))));
          named.include(result);
          script.define(step.name(), named);
        }
      } catch (DurocException e) {
        throw e.orAt(step.text());
      }
    }
  }

  private InferredColumns describe(String name) {
    Optional<RelDataType> row = known.apply(name);
    InferredColumns table = new InferredColumns(name, row.isEmpty());
    row.ifPresent(
        type ->
            type.getFieldList()
                .forEach(
                    column ->
                        table.put(
                            column.getName(),
                            TypeConstraint.forType(column.getType().getSqlTypeName()))));
    return table;
  }
}
