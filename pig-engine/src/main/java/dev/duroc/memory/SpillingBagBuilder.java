package dev.duroc.memory;

import com.google.common.collect.Iterators;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Builds a bag that holds its last few tuples as objects, and the earlier tuples in pages that can
 * spill.
 */
public final class SpillingBagBuilder implements Bag.Builder {
  private static final int TUPLES_PER_PAGE = 1024;

  private final PageStore store;
  private final List<Page> pages = new ArrayList<>();
  private final List<Tuple> tail = new ArrayList<>();

  public SpillingBagBuilder(PageStore store) {
    this.store = store;
  }

  @Override
  public void add(Tuple tuple) {
    tail.add(tuple);
    if (tail.size() == TUPLES_PER_PAGE) {
      RowWriter writer = new RowWriter();
      tail.forEach(writer::writeTuple);
      pages.add(store.take(writer));
      tail.clear();
    }
  }

  @Override
  public Bag build() {
    if (pages.isEmpty()) {
      return Bag.of(tail);
    }
    return new Bag() {
      @Override
      public long size() {
        return (long) pages.size() * TUPLES_PER_PAGE + tail.size();
      }

      @Override
      public Iterator<Tuple> iterator() {
        Iterator<Iterator<Tuple>> paged = Iterators.transform(pages.iterator(), p -> unpack(p));
        return Iterators.concat(Iterators.concat(paged), tail.iterator());
      }
    };
  }

  private static Iterator<Tuple> unpack(Page page) {
    RowReader reader = new RowReader();
    reader.start(page.read(), 0);
    List<Tuple> tuples = new ArrayList<>(TUPLES_PER_PAGE);
    while (tuples.size() < TUPLES_PER_PAGE) {
      tuples.add(reader.readTuple());
    }
    return tuples.iterator();
  }
}
