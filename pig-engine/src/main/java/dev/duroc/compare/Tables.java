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

/** Some rows for each of the tables that are compared on. */
record Tables(Map<Sheet, List<Row>> rows) {
  static Tables of(Collection<Sheet> sheets, Function<Sheet, List<Row>> rowsOf) {
    Map<Sheet, List<Row>> rows = new LinkedHashMap<>();
    sheets.forEach(sheet -> rows.put(sheet, rowsOf.apply(sheet)));
    return new Tables(rows);
  }

  List<Row> of(Sheet sheet) {
    return rows.getOrDefault(sheet, List.of());
  }

  int size() {
    return rows.values().stream().mapToInt(List::size).sum();
  }

  Tables map(BiFunction<Sheet, List<Row>, List<Row>> change) {
    return of(rows.keySet(), sheet -> change.apply(sheet, of(sheet)));
  }

  /** All but the rows in {@code [from, to)}, counted through the tables in turn. */
  Tables without(int from, int to) {
    Iterator<Integer> places = IntStream.range(0, size()).iterator();
    return map(
        (sheet, all) -> {
          List<Row> kept = new ArrayList<>();
          for (Row row : all) {
            int place = places.next();
            if (place < from || place >= to) {
              kept.add(row);
            }
          }
          return kept;
        });
  }

  /** Only the rows that keep to the declared keys. */
  Tables lawful() {
    Tables lawful = map(Tables::withoutRepeatedKeys);
    for (int before = -1; lawful.size() != before; ) {
      before = lawful.size();
      lawful = lawful.map(lawful::withoutOrphans);
    }
    return lawful;
  }

  private static List<Row> withoutRepeatedKeys(Sheet sheet, List<Row> rows) {
    Table.Keys keys = sheet.table().keys();
    List<Row> kept = new ArrayList<>(rows);
    for (List<String> names : Iterables.concat(List.of(keys.primary()), keys.unique())) {
      Set<List<Object>> seen = new HashSet<>();
      kept.removeIf(row -> keyOf(sheet, names, row).filter(key -> !seen.add(key)).isPresent());
    }
    return kept;
  }

  private List<Row> withoutOrphans(Sheet sheet, List<Row> all) {
    List<Row> kept = new ArrayList<>(all);
    for (Table.ForeignKey reference : sheet.table().keys().foreign()) {
      for (Sheet parent : rows.keySet()) {
        List<String> referenced = referenced(reference, parent);
        if (!referenced.isEmpty()) {
          Set<List<Object>> parents = new HashSet<>();
          of(parent).forEach(row -> keyOf(parent, referenced, row).ifPresent(parents::add));
          kept.removeIf(
              row ->
                  keyOf(sheet, reference.columns(), row)
                      .filter(key -> !parents.contains(key))
                      .isPresent());
        }
      }
    }
    return kept;
  }

  /** The columns of a table that a foreign key leads to, or none if it leads elsewhere. */
  static List<String> referenced(Table.ForeignKey key, Sheet parent) {
    List<String> names =
        key.referenced().isEmpty() ? parent.table().keys().primary() : key.referenced();
    boolean leads =
        parent.table().name().equalsIgnoreCase(key.table())
            && names.size() == key.columns().size()
            && !parent.columnsNamed(names).contains(-1);
    return leads ? names : List.of();
  }

  /** A key binds no row in which a part of it is NULL. */
  private static Optional<List<Object>> keyOf(Sheet sheet, List<String> names, Row row) {
    List<Object> key = new ArrayList<>();
    for (int column : sheet.columnsNamed(names)) {
      Object value = column < 0 ? null : sheet.valueOf(column, row.get(column));
      if (value == null) {
        return Optional.empty();
      }
      key.add(value instanceof Number number ? (Object) number.doubleValue() : value);
    }
    return key.isEmpty() ? Optional.empty() : Optional.of(key);
  }
}
