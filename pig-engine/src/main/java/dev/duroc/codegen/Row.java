package dev.duroc.codegen;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/**
 * The row that flows through a pipeline, as seen while generating it. Asking for a field may add
 * the code that works it out to the block, so a field that nothing asks for costs nothing.
 */
public interface Row {
  Value get(int field, Block block);

  /** A row of values that are already worked out. Only those in the map may be asked for. */
  static Row of(Map<Integer, Value> values) {
    return (field, block) -> requireNonNull(values.get(field), "a field that nothing asked for");
  }

  /** The {@code leftWidth} fields of one row, and then those of another. */
  static Row concat(Row left, int leftWidth, Row right) {
    return (field, block) ->
        field < leftWidth ? left.get(field, block) : right.get(field - leftWidth, block);
  }

  /** Works the given fields out now, so that a loop that follows does not do so each time round. */
  default Row fix(Iterable<Integer> fields, Block block) {
    Map<Integer, Value> values = new HashMap<>();
    fields.forEach(field -> values.put(field, get(field, block)));
    return of(values);
  }
}
