package dev.duroc.value;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fixed sequence of fields, any of which may be null. */
public sealed class Tuple permits JsonObjectTuple {
  private final @Nullable Object[] fields;

  /** Takes ownership of {@code fields}, which the caller must not change afterwards. */
  public Tuple(@Nullable Object[] fields) {
    this.fields = fields;
  }

  public static Tuple of(@Nullable Object... fields) {
    return new Tuple(fields);
  }

  public int size() {
    return fields.length;
  }

  /** The field at {@code index}. Rows may be ragged, so a position past the end is null. */
  public @Nullable Object get(int index) {
    return index < fields.length ? fields[index] : null;
  }

  /** The fields, as an unmodifiable list. */
  public List<@Nullable Object> fields() {
    return Collections.unmodifiableList(Arrays.asList(fields));
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Tuple tuple && ValueComparator.compare(this, tuple) == 0;
  }

  @Override
  public final int hashCode() {
    return ValueComparator.hash(this);
  }

  @Override
  public String toString() {
    return PigValueFormatter.of(this);
  }
}
