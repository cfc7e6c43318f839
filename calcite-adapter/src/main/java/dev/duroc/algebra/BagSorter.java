package dev.duroc.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/** Stably sorts the tuples of a bag of any size. A large one is sorted in runs, which can spill. */
public final class BagSorter {
  /** The maximum number of tuples held in memory as objects at once. */
  public static final int RUN_LENGTH = 1 << 15;

  private record Entry(Tuple keys, Tuple tuple, int run) {}

  private final FunctionContext context;
  private final Comparator<Entry> order;
  private final List<Entry> pending = new ArrayList<>();
  private final List<Bag> runs = new ArrayList<>();

  public BagSorter(FunctionContext context, Comparator<Tuple> keyOrder) {
    this.context = context;
    this.order = Comparator.comparing(Entry::keys, keyOrder).thenComparingInt(Entry::run);
  }

  public void add(Tuple keys, Tuple tuple) {
    pending.add(new Entry(keys, tuple, runs.size()));
    if (pending.size() == RUN_LENGTH) {
      Bag.Builder run = context.newBag();
      sortPending().forEachRemaining(entry -> run.add(Tuple.of(entry.keys(), entry.tuple())));
      runs.add(run.build());
      pending.clear();
    }
  }

  /** Returns a view of the sorted tuples, which merges the runs each time that it is read. */
  public Bag toBag() {
    return new Bag() {
      @Override
      public long size() {
        return (long) runs.size() * RUN_LENGTH + pending.size();
      }

      @Override
      public Iterator<Tuple> iterator() {
        return sorted();
      }
    };
  }

  /** Returns all the added tuples in sorted order. */
  public Iterator<Tuple> sorted() {
    List<Iterator<Entry>> sources = new ArrayList<>();
    for (Bag run : runs) {
      int number = sources.size();
      sources.add(
          Iterators.transform(
              run.iterator(), pair -> new Entry(part(pair, 0), part(pair, 1), number)));
    }
    sources.add(sortPending());
    return Iterators.transform(
        runs.isEmpty() ? sources.get(0) : Iterators.mergeSorted(sources, order), Entry::tuple);
  }

  private Iterator<Entry> sortPending() {
    pending.sort(order);
    return pending.iterator();
  }

  private static Tuple part(Tuple pair, int index) {
    return (Tuple) requireNonNull(pair.get(index));
  }
}
