package dev.duroc.codegen;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.calcite.linq4j.tree.Expression;
import org.jspecify.annotations.Nullable;

/** The current row in generated code. Some fields are evaluated lazily, on first use. */
public interface GeneratedRow {
  /** Returns a field's value, adding code to {@code block} to evaluate it if necessary. */
  GeneratedValue get(int field, CodeBlock block);

  /**
   * Returns the fields of a nested tuple if they are available without constructing the tuple, or
   * else null.
   */
  default @Nullable List<GeneratedValue> tupleFields(int field) {
    return null;
  }

  /**
   * A number for each of a task's values of a field, null included, that equal values share.
   *
   * @param value an int below {@code count}, which may be evaluated only if that is positive and
   *     small
   * @param count a long that is known when the task starts
   */
  record Ordinal(Expression value, Expression count) {}

  /** Returns a field's ordinal, such as its code in a dictionary, or null if it has none. */
  default @Nullable Ordinal ordinal(int field) {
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
      public @Nullable List<GeneratedValue> tupleFields(int field) {
        return field < leftWidth ? left.tupleFields(field) : right.tupleFields(field - leftWidth);
      }

      @Override
      public @Nullable Ordinal ordinal(int field) {
        return field < leftWidth ? left.ordinal(field) : right.ordinal(field - leftWidth);
      }
    };
  }

  /**
   * Returns this row with a nested tuple at {@code position}. The tuple is constructed only where
   * it is needed as a whole.
   */
  default GeneratedRow withTuple(
      int position, Expression isNull, List<GeneratedValue> tupleFields) {
    GeneratedRow others = this;
    return new GeneratedRow() {
      @Override
      public GeneratedValue get(int field, CodeBlock block) {
        return field != position
            ? others.get(field, block)
            : block.memoize(
                List.of(isNull, tupleFields),
                () ->
                    GeneratedValue.unlessNull(
                        block,
                        List.of(new GeneratedValue(isNull, BooleanExpressions.TRUE)),
                        TupleGenerator.construct(tupleFields, block).content()));
      }

      @Override
      public @Nullable List<GeneratedValue> tupleFields(int field) {
        return field == position ? tupleFields : others.tupleFields(field);
      }

      @Override
      public @Nullable Ordinal ordinal(int field) {
        return field == position ? null : others.ordinal(field);
      }
    };
  }

  /**
   * Evaluates some fields now, so that a loop inside {@code block} does not evaluate them on every
   * iteration.
   */
  default GeneratedRow materialize(Iterable<Integer> fields, CodeBlock block) {
    Map<Integer, GeneratedValue> values = new HashMap<>();
    fields.forEach(field -> values.put(field, get(field, block)));
    return withOrdinals(of(values), this::ordinal);
  }

  static GeneratedRow withOrdinals(GeneratedRow values, IntFunction<@Nullable Ordinal> ordinals) {
    return new GeneratedRow() {
      @Override
      public GeneratedValue get(int field, CodeBlock block) {
        return values.get(field, block);
      }

      @Override
      public @Nullable Ordinal ordinal(int field) {
        return ordinals.apply(field);
      }
    };
  }
}
