package dev.duroc.stage.required;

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
public record RequiredFields(
    boolean isWhole, ImmutableSortedMap<Integer, RequiredFields> parts, @Nullable Best best) {
  /**
   * The first {@code count} tuples of a sorted bag.
   *
   * @param key the first sort key, over the tuple as input 0
   */
  public record Best(RexNode key, boolean descending, long count) {}

  static final RequiredFields WHOLE = new RequiredFields(true, ImmutableSortedMap.of(), null);

  /** Only whether the value is null and, if it is a bag, how many tuples it has. */
  public static final RequiredFields OUTLINE =
      new RequiredFields(false, ImmutableSortedMap.of(), null);

  static RequiredFields ofFields(Map<Integer, RequiredFields> fields) {
    return new RequiredFields(false, ImmutableSortedMap.copyOf(fields), null);
  }

  /** All of each of the given fields. */
  static RequiredFields ofFields(Iterable<Integer> fields) {
    Map<Integer, RequiredFields> parts = new HashMap<>();
    fields.forEach(field -> parts.put(field, WHOLE));
    return ofFields(parts);
  }

  public boolean uses(int field) {
    return isWhole || parts.containsKey(field);
  }

  /** The usage of a field, which is the least there is if it is not used at all. */
  public RequiredFields of(int field) {
    return isWhole ? WHOLE : parts.getOrDefault(field, OUTLINE);
  }

  /** The fields that are used among those in {@code [0, width)}. */
  public List<Integer> fields(int width) {
    return IntStream.range(0, width).filter(this::uses).boxed().toList();
  }

  /** The usage of the fields in {@code [from, from + width)}, numbered from 0. */
  RequiredFields slice(int from, int width) {
    Map<Integer, RequiredFields> fields = new HashMap<>();
    for (int field = 0; field < width; field++) {
      if (uses(from + field)) {
        fields.put(field, of(from + field));
      }
    }
    return ofFields(fields);
  }

  RequiredFields only(@Nullable Best few) {
    return new RequiredFields(isWhole, parts, few);
  }

  RequiredFields and(RequiredFields other) {
    Best shared = Objects.equals(best, other.best) ? best : null;
    if (isWhole || other.isWhole) {
      return WHOLE.only(shared);
    }
    Map<Integer, RequiredFields> fields = new HashMap<>(parts);
    other.parts.forEach((field, usage) -> fields.merge(field, usage, RequiredFields::and));
    return ofFields(fields).only(shared);
  }
}
