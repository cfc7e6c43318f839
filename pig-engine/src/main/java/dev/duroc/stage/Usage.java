package dev.duroc.stage;

import com.google.common.collect.ImmutableSortedMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * How much of a value is used. For a row or a tuple that is which fields, and how much of each; for
 * a bag it is how much of each of its tuples.
 */
record Usage(boolean isWhole, ImmutableSortedMap<Integer, Usage> parts) {
  static final Usage WHOLE = new Usage(true, ImmutableSortedMap.of());

  /** Only whether the value is null and, if it is a bag, how many tuples it has. */
  static final Usage OUTLINE = new Usage(false, ImmutableSortedMap.of());

  static Usage ofFields(Map<Integer, Usage> fields) {
    return new Usage(false, ImmutableSortedMap.copyOf(fields));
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

  Usage and(Usage other) {
    if (isWhole || other.isWhole) {
      return WHOLE;
    }
    Map<Integer, Usage> fields = new HashMap<>(parts);
    other.parts.forEach((field, usage) -> fields.merge(field, usage, Usage::and));
    return ofFields(fields);
  }
}
