package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.SqlParser;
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
 * Infers, from a series of queries, the columns and types of the undeclared tables that they read.
 *
 * <p>Unambiguous columns are assigned first: those that are qualified, or have only one candidate
 * table. Any other column goes to a table that some query has shown to have it, or else to the
 * table whose name it starts like, or else to the first table.
 */
public final class SchemaInference {
  private record Step(Span text, SqlNode query, @Nullable String name, List<String> columns) {}

  private final Function<String, Optional<RelDataType>> known;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, InferredColumns> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Creates an inference in which {@code known} returns the row type of each existing table. */
  public SchemaInference(Function<String, Optional<RelDataType>> known) {
    this.known = known;
  }

  /**
   * Adds a query, with the name and the column names by which later queries may read its result.
   */
  public void add(Span query, @Nullable String name, List<String> columns) {
    steps.add(new Step(query, SqlParser.query(query).newTree(), name, columns));
  }

  /** Returns, for each missing table, its column names and their types, in order. */
  public Map<String, Map<String, String>> infer() {
    // The last pass propagates what the guesses have shown to the queries that precede them.
    List.of(false, true, true).forEach(this::runPass);
    Map<String, Map<String, String>> guesses = new LinkedHashMap<>();
    for (InferredColumns table : tables.values()) {
      if (!table.inferredTables().isEmpty()) {
        guesses.put(
            table.name(),
            table.columns().isEmpty()
                ? Map.of("first_column", "VARCHAR")
                : ImmutableMap.copyOf(Maps.transformValues(table.columns(), TypeConstraint::type)));
      }
    }
    return guesses;
  }

  private void runPass(boolean guessing) {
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
          script.defineCte(step.name(), named);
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
