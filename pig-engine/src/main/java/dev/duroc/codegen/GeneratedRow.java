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
public interface GeneratedRow {
  /** A field, which {@code block} may have to work out. */
  GeneratedValue get(int field, CodeBlock block);

  /** The fields of a tuple in this row, if they are known without making the tuple; else null. */
  default @Nullable List<GeneratedValue> parts(int field) {
    return null;
  }

  static GeneratedRow of(Map<Integer, GeneratedValue> values) {
    return (field, block) -> requireNonNull(values.get(field), "a field that nothing asked for");
  }

  static GeneratedRow concat(GeneratedRow left, int leftWidth, GeneratedRow right) {
    return new GeneratedRow() {
      @Override
      public GeneratedValue get(int field, CodeBlock block) {
        return field < leftWidth ? left.get(field, block) : right.get(field - leftWidth, block);
      }

      @Override
      public @Nullable List<GeneratedValue> parts(int field) {
        return field < leftWidth ? left.parts(field) : right.parts(field - leftWidth);
      }
    };
  }

  /**
   * This row with a tuple in one field. The tuple is made only where more than its parts is needed.
   */
  default GeneratedRow withTuple(int position, Expression isNull, List<GeneratedValue> parts) {
    GeneratedRow others = this;
    return new GeneratedRow() {
      @Override
      public GeneratedValue get(int field, CodeBlock block) {
        return field != position
            ? others.get(field, block)
            : block.remember(
                List.of(isNull, parts),
                () ->
                    GeneratedValue.unlessNull(
                        block,
                        List.of(new GeneratedValue(isNull, BooleanExpressions.TRUE)),
                        TupleGenerator.construct(parts, block).content()));
      }

      @Override
      public @Nullable List<GeneratedValue> parts(int field) {
        return field == position ? parts : others.parts(field);
      }
    };
  }

  /**
   * Works some fields out now, so that a loop inside {@code block} does not do it each time round.
   */
  default GeneratedRow fix(Iterable<Integer> fields, CodeBlock block) {
    Map<Integer, GeneratedValue> values = new HashMap<>();
    fields.forEach(field -> values.put(field, get(field, block)));
    return of(values);
  }
}
