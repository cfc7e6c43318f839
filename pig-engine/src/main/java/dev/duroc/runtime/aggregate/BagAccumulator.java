package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;

/** Concatenates the bags of each group. */
public final class BagAccumulator implements Accumulator {
  private final List<List<Tuple>> states = new ArrayList<>();

  @Override
  public void start(int group) {
    states.subList(group, states.size()).clear();
    states.add(new ArrayList<>());
  }

  public void add(int group, Bag bag) {
    bag.forEach(states.get(group)::add);
  }

  @Override
  public void write(int group, RowWriter out) {
    out.writeValue(states.get(group).isEmpty() ? null : Bag.of(states.get(group)));
  }

  @Override
  public void merge(int group, RowReader in) {
    if (in.readValue() instanceof Bag bag) {
      add(group, bag);
    }
  }
}
