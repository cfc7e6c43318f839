package dev.duroc.value;

import com.google.common.collect.Streams;
import java.util.Iterator;
import java.util.List;

/**
 * A sequence of tuples. It is ordered, because a nested ORDER can sort it. It may be too large for
 * memory, so read it by iterating.
 */
public interface Bag extends Iterable<Tuple> {
  Bag EMPTY = of(List.of());

  long size();

  /** Takes ownership of {@code tuples}, which the caller must not change afterwards. */
  static Bag of(List<Tuple> tuples) {
    return new Bag() {
      @Override
      public long size() {
        return tuples.size();
      }

      @Override
      public Iterator<Tuple> iterator() {
        return tuples.iterator();
      }
    };
  }

  /** Returns a bag whose tuples are computed each time that it is read. */
  static Bag lazily(Iterable<Tuple> tuples) {
    return new Bag() {
      @Override
      public long size() {
        return Streams.stream(tuples).count();
      }

      @Override
      public Iterator<Tuple> iterator() {
        return tuples.iterator();
      }
    };
  }

  /** Collects the tuples of one bag. Call {@link #build} once, last. */
  interface Builder {
    void add(Tuple tuple);

    Bag build();
  }
}
