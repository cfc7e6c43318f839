package dev.duroc.runtime.aggregate;

import dev.duroc.algebra.Plugin;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.runtime.PluginFactory;
import dev.duroc.runtime.Task;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Buffers each group's partial results, and has a plugin merge them in batches. */
public final class PluginAccumulator implements Accumulator {
  /** The maximum number of partial results that wait to be merged, over all groups. */
  private static final int MAX_PENDING = 10_000;

  private final PluginFactory.Merger merger;
  private final List<List<Tuple>> groups = new ArrayList<>();

  private final BitSet unmerged = new BitSet();

  private int pending;

  /** Creates accumulators that merge with the plugin {@code merger}. */
  public record Factory(Plugin merger) implements AccumulatorFactory {
    @Override
    public Class<?> stateClass() {
      return Object.class;
    }

    @Override
    public Class<? extends Accumulator> accumulatorClass() {
      return PluginAccumulator.class;
    }

    @Override
    public Accumulator newAccumulator(Task task) {
      return new PluginAccumulator((PluginFactory.Merger) task.plugin(merger));
    }
  }

  private PluginAccumulator(PluginFactory.Merger merger) {
    this.merger = merger;
  }

  @Override
  public void start(int group) {
    if (group == groups.size()) {
      groups.add(new ArrayList<>(2));
    }
    groups.get(group).clear();
  }

  /** Adds the partial result of one row. As in Pig, it is passed to the plugin at least once. */
  public void add(int group, Object partial) {
    groups.get(group).add((Tuple) partial);
    unmerged.set(group);
    if (++pending == MAX_PENDING) {
      for (int each : unmerged.stream().toArray()) {
        reduce(each);
      }
      pending = 0;
    }
  }

  private void reduce(int group) {
    Tuple merged = merger.merge(groups.get(group));
    groups.set(group, new ArrayList<>(List.of(merged)));
    unmerged.clear(group);
  }

  @Override
  public void write(int group, RowWriter out) {
    if (unmerged.get(group)) {
      reduce(group);
    }
    out.writeValue(groups.get(group).isEmpty() ? null : groups.get(group).get(0));
  }

  @Override
  public void merge(int group, RowReader in) {
    if (in.readValue() instanceof Tuple partial) {
      if (groups.get(group).isEmpty()) {
        groups.get(group).add(partial);
      } else {
        add(group, partial);
      }
    }
  }
}
