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
 * Which parts of a value are used, for column pruning. For a row or a tuple, this is the fields
 * that are used and the parts of each; for a bag, it is the parts of each of its tuples.
 *
 * @param topN for a bag, the top N tuples if only those are known to be used
 */
public record RequiredFields(
    boolean isWhole, ImmutableSortedMap<Integer, RequiredFields> subfields, @Nullable TopN topN) {
  /**
   * The first {@code count} tuples of a sorted bag.
   *
   * @param key the first sort key, with the tuple as input 0
   */
  public record TopN(RexNode key, boolean descending, long count) {}

  static final RequiredFields WHOLE = new RequiredFields(true, ImmutableSortedMap.of(), null);

  /** Requires only whether the value is null and, if it is a bag, how many tuples it has. */
  public static final RequiredFields SHAPE_ONLY =
      new RequiredFields(false, ImmutableSortedMap.of(), null);

  static RequiredFields ofFields(Map<Integer, RequiredFields> fields) {
    return new RequiredFields(false, ImmutableSortedMap.copyOf(fields), null);
  }

  /** Requires the whole of each of the given fields. */
  static RequiredFields ofFields(Iterable<Integer> fields) {
    Map<Integer, RequiredFields> parts = new HashMap<>();
    fields.forEach(field -> parts.put(field, WHOLE));
    return ofFields(parts);
  }

  public boolean uses(int field) {
    return isWhole || subfields.containsKey(field);
  }

  /** Returns what is required of a field, which is {@link #SHAPE_ONLY} if the field is unused. */
  public RequiredFields of(int field) {
    return isWhole ? WHOLE : subfields.getOrDefault(field, SHAPE_ONLY);
  }

  /** Returns the fields in {@code [0, width)} that are used. */
  public List<Integer> fields(int width) {
    return IntStream.range(0, width).filter(this::uses).boxed().toList();
  }

  /** Returns what is required of the fields in {@code [from, from + width)}, renumbered from 0. */
  RequiredFields slice(int from, int width) {
    Map<Integer, RequiredFields> fields = new HashMap<>();
    for (int field = 0; field < width; field++) {
      if (uses(from + field)) {
        fields.put(field, of(from + field));
      }
    }
    return ofFields(fields);
  }

  RequiredFields withTopN(@Nullable TopN newTopN) {
    return new RequiredFields(isWhole, subfields, newTopN);
  }

  RequiredFields union(RequiredFields other) {
    TopN shared = Objects.equals(topN, other.topN) ? topN : null;
    if (isWhole || other.isWhole) {
      return WHOLE.withTopN(shared);
    }
    Map<Integer, RequiredFields> fields = new HashMap<>(subfields);
    other.subfields.forEach(
        (field, required) -> fields.merge(field, required, RequiredFields::union));
    return ofFields(fields).withTopN(shared);
  }
}
