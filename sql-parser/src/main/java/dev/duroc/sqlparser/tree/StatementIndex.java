package dev.duroc.sqlparser.tree;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The facts about one statement that Calcite's syntax tree has no place for. The parser fills it
 * in, and everything is keyed by source position.
 */
public final class StatementIndex {
  private final NavigableMap<Integer, ClauseSpans> selects = new TreeMap<>();
  private final NavigableMap<Integer, TableName> tables = new TreeMap<>();
  private final NavigableMap<Integer, String> names = new TreeMap<>();
  private final NavigableMap<Integer, Integer> parameters = new TreeMap<>();
  private final NavigableMap<Integer, NullComparison> nullComparisons = new TreeMap<>();
  private final Map<SqlParserPos, String> columnNames = new HashMap<>();

  private boolean locksRows;

  /** {@code = NULL}, or {@code <> NULL} if it is negated. */
  public record NullComparison(Span span, boolean negated) {}

  public void addSelect(Span select, ClauseSpans clauses) {
    selects.put(select.start(), clauses);
  }

  public void addTable(TableName table) {
    tables.put(table.span().start(), table);
  }

  public void addName(SqlToken name) {
    names.put(name.span().start(), name.unquoted());
  }

  public void addParameter(Span parameter, int index) {
    parameters.put(parameter.start(), index);
  }

  public void addNullComparison(NullComparison comparison) {
    nullComparisons.put(comparison.span().start(), comparison);
  }

  public void addColumnName(SqlNode item, String name) {
    columnNames.put(item.getParserPosition(), name);
  }

  /** The clauses of the first SELECT that starts in or after a span. */
  public ClauseSpans clausesFrom(Span span) {
    Map.Entry<Integer, ClauseSpans> select = selects.ceilingEntry(span.start());
    return select == null ? new ClauseSpans(Map.of()) : select.getValue();
  }

  /** The tables that are named in a span, in order. */
  public Collection<TableName> tablesIn(Span span) {
    return tables.subMap(span.start(), span.end()).values();
  }

  /** The names of columns, tables and aliases in a span. */
  public Collection<String> namesIn(Span span) {
    return names.subMap(span.start(), span.end()).values();
  }

  /** The position, from 0, of the value that the {@code ?} or {@code $n} at a span takes. */
  public int parameterAt(Span span) {
    return requireNonNull(parameters.get(span.start()));
  }

  public boolean isParameter(Span span) {
    return parameters.containsKey(span.start());
  }

  public boolean hasParametersIn(Span span) {
    return !parameters.subMap(span.start(), span.end()).isEmpty();
  }

  public int parameterCount() {
    return parameters.values().stream().mapToInt(index -> index + 1).max().orElse(0);
  }

  public Collection<NullComparison> nullComparisons() {
    return nullComparisons.values();
  }

  /** The name that PostgreSQL gives to a SELECT item that has no alias, if it gives one. */
  public Optional<String> columnName(SqlNode item) {
    return Optional.ofNullable(columnNames.get(item.getParserPosition()));
  }

  public void addLockingClause() {
    locksRows = true;
  }

  /** Whether a query ends in FOR UPDATE or FOR SHARE. */
  public boolean locksRows() {
    return locksRows;
  }
}
