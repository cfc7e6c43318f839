package dev.duroc.compare;

import com.google.common.collect.Iterables;
import dev.duroc.catalog.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The rows of each table in one test case. */
record TestDatabase(Map<TestTable, List<TestRow>> rows) {
  static TestDatabase of(Collection<TestTable> tables, Function<TestTable, List<TestRow>> rowsOf) {
    Map<TestTable, List<TestRow>> rows = new LinkedHashMap<>();
    tables.forEach(table -> rows.put(table, rowsOf.apply(table)));
    return new TestDatabase(rows);
  }

  List<TestRow> of(TestTable table) {
    return rows.getOrDefault(table, List.of());
  }

  int size() {
    return rows.values().stream().mapToInt(List::size).sum();
  }

  TestDatabase map(BiFunction<TestTable, List<TestRow>, List<TestRow>> change) {
    return of(rows.keySet(), table -> change.apply(table, of(table)));
  }

  /** A copy without the rows in {@code [from, to)}, numbered consecutively across the tables. */
  TestDatabase without(int from, int to) {
    Iterator<Integer> positions = IntStream.range(0, size()).iterator();
    return map(
        (table, all) -> {
          List<TestRow> kept = new ArrayList<>();
          for (TestRow row : all) {
            int position = positions.next();
            if (position < from || position >= to) {
              kept.add(row);
            }
          }
          return kept;
        });
  }

  /** A copy without the rows that violate the declared primary, unique and foreign keys. */
  TestDatabase enforceKeys() {
    TestDatabase valid = map(TestDatabase::withoutDuplicateKeys);
    for (int before = -1; valid.size() != before; ) {
      before = valid.size();
      valid = valid.map(valid::withoutOrphans);
    }
    return valid;
  }

  private static List<TestRow> withoutDuplicateKeys(TestTable table, List<TestRow> rows) {
    Table.Keys keys = table.table().keys();
    List<TestRow> kept = new ArrayList<>(rows);
    for (List<String> names : Iterables.concat(List.of(keys.primary()), keys.unique())) {
      Set<List<Object>> seen = new HashSet<>();
      kept.removeIf(row -> keyOf(table, names, row).filter(key -> !seen.add(key)).isPresent());
    }
    return kept;
  }

  private List<TestRow> withoutOrphans(TestTable table, List<TestRow> all) {
    List<TestRow> kept = new ArrayList<>(all);
    for (Table.ForeignKey reference : table.table().keys().foreign()) {
      for (TestTable parent : rows.keySet()) {
        List<String> referenced = referenced(reference, parent);
        if (!referenced.isEmpty()) {
          Set<List<Object>> parents = new HashSet<>();
          of(parent).forEach(row -> keyOf(parent, referenced, row).ifPresent(parents::add));
          kept.removeIf(
              row ->
                  keyOf(table, reference.columns(), row)
                      .filter(key -> !parents.contains(key))
                      .isPresent());
        }
      }
    }
    return kept;
  }

  /**
   * The columns of {@code parent} that a foreign key references, or none if it references another
   * table.
   */
  static List<String> referenced(Table.ForeignKey key, TestTable parent) {
    List<String> names =
        key.referenced().isEmpty() ? parent.table().keys().primary() : key.referenced();
    boolean matches =
        parent.table().name().equalsIgnoreCase(key.table())
            && names.size() == key.columns().size()
            && !parent.columnsNamed(names).contains(-1);
    return matches ? names : List.of();
  }

  /**
   * A row's key, or empty if any part of it is NULL, since a key constraint does not apply to such
   * a row.
   */
  private static Optional<List<Object>> keyOf(TestTable table, List<String> names, TestRow row) {
    List<Object> key = new ArrayList<>();
    for (int column : table.columnsNamed(names)) {
      Object value = column < 0 ? null : table.valueOf(column, row.get(column));
      if (value == null) {
        return Optional.empty();
      }
      key.add(value instanceof Number number ? (Object) number.doubleValue() : value);
    }
    return key.isEmpty() ? Optional.empty() : Optional.of(key);
  }
}
