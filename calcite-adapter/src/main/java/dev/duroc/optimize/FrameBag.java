package dev.duroc.optimize;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The entries of an {@link OrderedAggregate} for a window frame. It remembers the function's
 * result, since many rows may have the same frame. Not thread-safe.
 */
public final class FrameBag implements Bag {
  private final ImmutableList<Tuple> entries;
  private final Map<OrderedAggregate, Optional<Object>> results = new HashMap<>();

  public FrameBag(Bag first, Bag second) {
    this.entries = ImmutableList.copyOf(Iterables.concat(first, second));
  }

  @Override
  public long size() {
    return entries.size();
  }

  @Override
  public Iterator<Tuple> iterator() {
    return entries.iterator();
  }

  @Nullable Object resultOf(OrderedAggregate aggregate, Supplier<@Nullable Object> compute) {
    return results
        .computeIfAbsent(aggregate, unused -> Optional.ofNullable(compute.get()))
        .orElse(null);
  }
}
