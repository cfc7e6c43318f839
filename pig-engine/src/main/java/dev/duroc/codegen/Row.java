package dev.duroc.codegen;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.linq4j.tree.Expression;
import org.jspecify.annotations.Nullable;

/**
 * The fields of the row that generated code is at. Some are worked out only when first asked for.
 */
public interface Row {
  /** A field, which {@code block} may have to work out. */
  Value get(int field, Block block);

  /** The fields of a tuple in this row, if they are known without making the tuple; else null. */
  default @Nullable List<Value> parts(int field) {
    return null;
  }

  static Row of(Map<Integer, Value> values) {
    return (field, block) -> requireNonNull(values.get(field), "a field that nothing asked for");
  }

  static Row concat(Row left, int leftWidth, Row right) {
    return new Row() {
      @Override
      public Value get(int field, Block block) {
        return field < leftWidth ? left.get(field, block) : right.get(field - leftWidth, block);
      }

      @Override
      public @Nullable List<Value> parts(int field) {
        return field < leftWidth ? left.parts(field) : right.parts(field - leftWidth);
      }
    };
  }

  /**
   * This row with a tuple in one field. The tuple is made only where more than its parts is needed.
   */
  default Row withTuple(int position, Expression isNull, List<Value> parts) {
    Row others = this;
    return new Row() {
      @Override
      public Value get(int field, Block block) {
        return field != position
            ? others.get(field, block)
            : block.remember(
                List.of(isNull, parts),
                () ->
                    Value.unlessNull(
                        block,
                        List.of(new Value(isNull, Logic.TRUE)),
                        Tuples.construct(parts, block).content()));
      }

      @Override
      public @Nullable List<Value> parts(int field) {
        return field == position ? parts : others.parts(field);
      }
    };
  }

  /**
   * Works some fields out now, so that a loop inside {@code block} does not do it each time round.
   */
  default Row fix(Iterable<Integer> fields, Block block) {
    Map<Integer, Value> values = new HashMap<>();
    fields.forEach(field -> values.put(field, get(field, block)));
    return of(values);
  }
}
