package dev.duroc.stage;

import com.google.common.collect.ImmutableSortedMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * How much of a value is used. For a row or a tuple that is which fields, and how much of each; for
 * a bag it is how much of each of its tuples.
 *
 * @param best for a bag, which few of its tuples are used, if that is known
 */
record Usage(boolean isWhole, ImmutableSortedMap<Integer, Usage> parts, @Nullable Best best) {
  /**
   * The first {@code count} tuples of a sorted bag.
   *
   * @param key the first sort key, over the tuple as input 0
   */
  record Best(RexNode key, boolean descending, long count) {}

  static final Usage WHOLE = new Usage(true, ImmutableSortedMap.of(), null);

  /** Only whether the value is null and, if it is a bag, how many tuples it has. */
  static final Usage OUTLINE = new Usage(false, ImmutableSortedMap.of(), null);

  static Usage ofFields(Map<Integer, Usage> fields) {
    return new Usage(false, ImmutableSortedMap.copyOf(fields), null);
  }

  /** All of each of the given fields. */
  static Usage ofFields(Iterable<Integer> fields) {
    Map<Integer, Usage> parts = new HashMap<>();
    fields.forEach(field -> parts.put(field, WHOLE));
    return ofFields(parts);
  }

  boolean uses(int field) {
    return isWhole || parts.containsKey(field);
  }

  /** The usage of a field, which is the least there is if it is not used at all. */
  Usage of(int field) {
    return isWhole ? WHOLE : parts.getOrDefault(field, OUTLINE);
  }

  /** The fields that are used among those in {@code [0, width)}. */
  List<Integer> fields(int width) {
    return IntStream.range(0, width).filter(this::uses).boxed().toList();
  }

  /** The usage of the fields in {@code [from, from + width)}, numbered from 0. */
  Usage slice(int from, int width) {
    Map<Integer, Usage> fields = new HashMap<>();
    for (int field = 0; field < width; field++) {
      if (uses(from + field)) {
        fields.put(field, of(from + field));
      }
    }
    return ofFields(fields);
  }

  Usage only(@Nullable Best few) {
    return new Usage(isWhole, parts, few);
  }

  Usage and(Usage other) {
    Best shared = Objects.equals(best, other.best) ? best : null;
    if (isWhole || other.isWhole) {
      return WHOLE.only(shared);
    }
    Map<Integer, Usage> fields = new HashMap<>(parts);
    other.parts.forEach((field, usage) -> fields.merge(field, usage, Usage::and));
    return ofFields(fields).only(shared);
  }
}
