package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.function;
import static dev.duroc.builtin.Builtin.overload;
import static dev.duroc.builtin.type.PigType.BAG;
import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static dev.duroc.builtin.type.PigType.TUPLE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.BagSorter;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.RuntimeType;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The builtins that create, compare and unpack bags. The aggregates are in {@link BagAggregate}.
 */
public final class BagFunctions {
  private static final Class<?> HERE = BagFunctions.class;

  static final List<Builtin> BUILTINS =
      List.of(
          overload("SIZE").takesAnything().returns(LONG).runs(HERE, "sizeOf"),
          function("IsEmpty(bag)", "Whether a bag or a map is empty.")
              .takes(BYTEARRAY)
              .returns(BOOLEAN)
              .runs(HERE, "isEmpty")
              .example("IsEmpty({(1)})", "false"),
          overload("IsEmpty").takes(PigType.MAP).returns(BOOLEAN).runs(HERE, "isEmpty"),
          function("TOBAG(value, ...)", "A bag with a tuple for each value.")
              .acceptingNulls()
              .returns(BAG)
              .runs(HERE, "toBag")
              .example("TOBAG('barley', 'whey')", "{(barley),(whey)}"),
          overload("TOBAG")
              .takesAnything()
              .variadic()
              .acceptingNulls()
              .returns(BagFunctions::bagOf)
              .runs(HERE, "toBag"),
          function(
                  "BagToString(bag [, delimiter])",
                  "All fields of a bag as one string, separated by `_` by default.")
              .takes(BAG)
              .returns(CHARARRAY)
              .runs(HERE, "joinAll")
              .example("BagToString({('a'), ('b')}, '+')", "a+b"),
          overload("BagToString")
              .takes(BAG, CHARARRAY)
              .returns(CHARARRAY)
              .runs(HERE, "joinAllWith"),
          function("BagToTuple(bag)", "All fields of a bag as one tuple.")
              .takes(BAG)
              .returns(TUPLE)
              .runs(HERE, "toTuple")
              .example("BagToTuple({('a'), ('b')})", "(a,b)"),
          function(
                  "TOP(count, position, bag)",
                  "The given number of tuples with the greatest values in the field at that position.")
              .takes(INT, INT, BAG)
              .takesDefineArguments(1)
              .returns(arguments -> arguments.get(2))
              .runs(HERE, "top")
              .example("TOP(1, 1, {('a', 4), ('b', 6)})", "{(b,6)}"),
          function("Distinct(bag)", "The bag without duplicate tuples.")
              .takes(BAG)
              .returns(BAG)
              .runs(HERE, "distinct")
              .example("org.apache.pig.builtin.Distinct({(1), (1)})", "{(1)}"),
          function("SUBTRACT(bag, bag)", "The tuples of the first bag that are not in the second.")
              .takes(BAG, BAG)
              .acceptingNulls()
              .returns(BAG)
              .runs(HERE, "subtract")
              .example("SUBTRACT({(1), (2)}, {(2), (3)})", "{(1)}"),
          function("DIFF(bag, bag)", "The tuples that are in only one of two bags.")
              .takesAnything()
              .takesAnything()
              .acceptingNulls()
              .returns(BAG)
              .runs(HERE, "difference")
              .example("DIFF({(1), (2)}, {(2)})", "{(1)}"));

  private BagFunctions() {}

  /** The tuples of TOBAG have a schema only if all its arguments have the same type. */
  private static Field bagOf(List<Field> arguments) {
    PigType first = arguments.get(0).type();
    if (arguments.stream().allMatch(argument -> PigCasts.sameShape(argument.type(), first))) {
      return Field.unnamed(
          PigType.bag(first.is(TypeKind.TUPLE) ? first.fields() : Schema.of(Field.unnamed(first))));
    }
    boolean anyTuple = arguments.stream().anyMatch(argument -> argument.type().is(TypeKind.TUPLE));
    return Field.unnamed(PigType.bag(anyTuple ? null : Schema.of(Field.unnamed(BYTEARRAY))));
  }

  /** Returns a bag with a one-field tuple for each value. */
  static Bag ofEach(Collection<?> values) {
    List<Tuple> tuples = new ArrayList<>(values.size());
    for (Object value : values) {
      tuples.add(Tuple.of(value));
    }
    return Bag.of(tuples);
  }

  public static long sizeOf(Object value) {
    return switch (RuntimeType.of(value)) {
      case BYTES -> ((Bytes) value).length();
      case TEXT -> ((String) value).length();
      case TUPLE -> ((Tuple) value).size();
      case BAG -> ((Bag) value).size();
      case MAP -> ((Map<?, ?>) value).size();
      default -> 1;
    };
  }

  public static boolean isEmpty(Object container) {
    if (container instanceof Bag || container instanceof Map) {
      return sizeOf(container) == 0;
    }
    throw BuiltinErrors.badValue(
        "IsEmpty needs a bag or a map, and got " + BuiltinErrors.show(container),
        "declare the field's type, or test for a missing value with `IS NULL`");
  }

  public static Bag toBag(@Nullable Object... values) {
    List<Tuple> tuples = new ArrayList<>(values.length);
    for (Object value : values) {
      tuples.add(value instanceof Tuple tuple ? tuple : Tuple.of(value));
    }
    return Bag.of(tuples);
  }

  public static String joinAll(Bag bag) {
    return joinAllWith(bag, "_");
  }

  public static String joinAllWith(Bag bag, String delimiter) {
    StringBuilder text = new StringBuilder();
    for (Tuple tuple : bag) {
      for (Object field : tuple.fields()) {
        // As in Pig, empty strings at the start leave no delimiter behind them.
        text.append(text.isEmpty() ? "" : delimiter)
            .append(
                field == null
                    ? "null"
                    : field instanceof Map ? field.toString() : PigValueFormatter.of(field));
      }
    }
    return text.toString();
  }

  public static Tuple toTuple(Bag bag) {
    List<@Nullable Object> fields = new ArrayList<>();
    bag.forEach(tuple -> fields.addAll(tuple.fields()));
    return new Tuple(fields.toArray());
  }

  /** Implements TOP. As in Pig, the result is in heap order. */
  public static Bag top(List<String> direction, int count, int position, Bag bag) {
    if (position < 0) {
      throw BuiltinErrors.badValue(
          "TOP cannot rank by field " + position, "fields are counted from 0");
    }
    Comparator<Tuple> order =
        (left, right) -> ValueComparator.compare(left.get(position), right.get(position));
    boolean smallest = !direction.isEmpty() && direction.get(0).equalsIgnoreCase("ASC");
    PriorityQueue<Tuple> best = new PriorityQueue<>(smallest ? order.reversed() : order);
    for (Tuple tuple : bag) {
      best.add(tuple);
      if (best.size() > count) {
        best.remove();
      }
    }
    return Bag.of(new ArrayList<>(best));
  }

  /** Returns the distinct tuples of a bag, in ascending order. */
  public static Bag distinct(FunctionContext context, Bag bag) {
    BagSorter sorter = new BagSorter(context, ValueComparator::compare);
    // The set removes most duplicates before the sort, and is cleared periodically to bound its
    // memory.
    Set<Tuple> recent = new HashSet<>();
    for (Tuple tuple : bag) {
      if (recent.size() == BagSorter.RUN_LENGTH) {
        recent.clear();
      }
      if (recent.add(tuple)) {
        sorter.add(tuple, tuple);
      }
    }
    Bag.Builder result = context.newBag();
    Tuple previous = null;
    for (Iterator<Tuple> sorted = sorter.sorted(); sorted.hasNext(); ) {
      Tuple tuple = sorted.next();
      if (!tuple.equals(previous)) {
        result.add(tuple);
      }
      previous = tuple;
    }
    return result.build();
  }

  public static Bag subtract(@Nullable Bag bag, @Nullable Bag unwanted) {
    Set<Tuple> kept = setOf(bag);
    requireNonNullElse(unwanted, Bag.EMPTY).forEach(kept::remove);
    return Bag.of(new ArrayList<>(kept));
  }

  public static Bag difference(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Bag leftBag && right instanceof Bag rightBag) {
      return Bag.of(
          ImmutableList.copyOf(
              Iterables.concat(subtract(leftBag, rightBag), subtract(rightBag, leftBag))));
    }
    return ValueComparator.compare(left, right) == 0
        ? Bag.EMPTY
        : ofEach(Arrays.asList(left, right));
  }

  private static Set<Tuple> setOf(@Nullable Bag bag) {
    Set<Tuple> tuples = new LinkedHashSet<>();
    requireNonNullElse(bag, Bag.EMPTY).forEach(tuples::add);
    return tuples;
  }
}
