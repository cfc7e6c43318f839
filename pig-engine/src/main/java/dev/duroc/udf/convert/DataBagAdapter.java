package dev.duroc.udf.convert;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.duroc.value.Bag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pig.backend.executionengine.ExecException;
import org.apache.pig.data.DefaultAbstractBag;
import org.apache.pig.data.DefaultTuple;
import org.apache.pig.data.NonSpillableDataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;

/**
 * Adapts a Duroc bag to Pig's DataBag. Tuples are converted as they are read, so a spilled bag
 * stays on disk. User code may modify the adapter and its tuples, as it may in Pig; the underlying
 * bag is unaffected.
 */
final class DataBagAdapter extends DefaultAbstractBag {
  private static final long serialVersionUID = 1;

  /**
   * Up to this size, tuples are converted once and cached, for code that reads a bag many times.
   */
  private static final int MAX_CACHED_TUPLES = 4096;

  /** The tuples that precede those of {@code mContents}. */
  private transient Bag unconverted;

  /** The unconverted tuples that user code has modified, by position. */
  private final transient Map<Long, Tuple> changed = new HashMap<>();

  DataBagAdapter(Bag bag) {
    unconverted = bag;
    mContents = new ArrayList<>();
    mSize = bag.size();
  }

  /** The underlying bag, if this adapter still has the same contents. */
  Optional<Bag> unchanged() {
    return mContents.isEmpty() && changed.isEmpty() ? Optional.of(unconverted) : Optional.empty();
  }

  @Override
  public Iterator<Tuple> iterator() {
    if (unconverted.size() > MAX_CACHED_TUPLES) {
      return Iterators.concat(new Converter(), mContents.iterator());
    } else if (unconverted.size() > 0) {
      List<Tuple> all = new ArrayList<>((int) unconverted.size());
      unconverted.forEach(tuple -> all.add(ToPigConverter.tuple(tuple)));
      all.addAll(mContents);
      mContents = all;
      unconverted = Bag.EMPTY;
    }
    return mContents.iterator();
  }

  @Override
  public long size() {
    return unconverted.size() + mContents.size();
  }

  @Override
  public void add(Tuple tuple) {
    mContents.add(tuple);
  }

  @Override
  public void clear() {
    unconverted = Bag.EMPTY;
    changed.clear();
    super.clear();
  }

  @Override
  public boolean isSorted() {
    return false;
  }

  @Override
  public boolean isDistinct() {
    return false;
  }

  @Override
  public long spill() {
    return 0;
  }

  /** Java serialisation writes an ordinary bag instead. */
  private Object writeReplace() {
    return new NonSpillableDataBag(Lists.newArrayList(iterator()));
  }

  private final class Converter implements Iterator<Tuple> {
    private final Iterator<dev.duroc.value.Tuple> source = unconverted.iterator();
    private long position;

    @Override
    public boolean hasNext() {
      return source.hasNext();
    }

    @Override
    public Tuple next() {
      dev.duroc.value.Tuple tuple = source.next();
      Tuple kept = changed.isEmpty() ? null : changed.get(position);
      position++;
      return kept == null ? new TrackedTuple(tuple, position - 1) : kept;
    }
  }

  /** A tuple that registers itself with its bag when it is modified, so that the change is kept. */
  private final class TrackedTuple extends DefaultTuple {
    private static final long serialVersionUID = 1;

    private final long position;

    TrackedTuple(dev.duroc.value.Tuple tuple, long position) {
      this.position = position;
      for (int i = 0; i < tuple.size(); i++) {
        mFields.add(ToPigConverter.value(tuple.get(i)));
      }
    }

    @Override
    public void set(int field, @Nullable Object value) throws ExecException {
      super.set(field, value);
      changed.put(position, this);
    }

    @Override
    public void append(@Nullable Object value) {
      super.append(value);
      changed.put(position, this);
    }

    private Object writeReplace() {
      return TupleFactory.getInstance().newTuple(mFields);
    }
  }
}
