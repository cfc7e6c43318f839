package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
 * table whose name it starts like, or else to the kind of table that usually has it, or else to one
 * that is known only by its keys, or else to that of the column before it, or else to the first.
 */
public final class SchemaInference {
  private record Step(ParsedSql text, SqlNode query, @Nullable String name, List<String> columns) {}

  /**
   * The outcome of an inference.
   *
   * @param tables for each missing table, its column names and their types, in order
   * @param starred the missing tables whose columns some query selects with {@code *}
   * @param passedThrough those of the starred tables whose unnamed columns are only shown
   * @param failures the error of each query that could not be analysed
   */
  public record Result(
      Map<String, Map<String, String>> tables,
      Set<String> starred,
      Set<String> passedThrough,
      Map<Span, DurocException> failures) {}

  private final Set<String> starred = new HashSet<>();
  private final Map<Span, DurocException> failures = new HashMap<>();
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
  public void add(ParsedSql query, @Nullable String name, List<String> columns) {
    steps.add(new Step(query, query.newTree(), name, columns));
  }

  public Result infer() {
    // The last pass propagates what the guesses have shown to the queries that precede them.
    List.of(Guessing.NONE, Guessing.BY_NAME, Guessing.ALWAYS, Guessing.ALWAYS)
        .forEach(this::runPass);
    Map<String, Map<String, String>> guesses = new LinkedHashMap<>();
    for (InferredColumns table : tables.values()) {
      if (!table.inferredTables().isEmpty()) {
        guesses.put(
            table.name(),
            ImmutableMap.copyOf(Maps.transformValues(table.columns(), TypeConstraint::type)));
      }
    }
    return new Result(
        guesses,
        starred,
        Sets.filter(starred, name -> !requireNonNull(tables.get(name)).needsAllColumns()),
        failures);
  }

  private void runPass(Guessing guessing) {
    InferenceScope script = new InferenceScope(null);
    failures.clear();
    for (Step step : steps) {
      try {
        InferredColumns result =
            new QueryAnalyzer(
                    step.text(), name -> tables.computeIfAbsent(name, this::describe), guessing)
                .query(step.query(), script);
        if (step.text().span().text().contains("*")) {
          result.inferredTables().forEach(table -> starred.add(table.name()));
        }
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
        failures.put(step.text().span(), e.orAt(step.text().span()));
      }
    }
  }

  private InferredColumns describe(String name) {
    Optional<RelDataType> row = known.apply(name);
    InferredColumns table =
        new InferredColumns(name, row.isEmpty() && !name.equalsIgnoreCase("dual"));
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
