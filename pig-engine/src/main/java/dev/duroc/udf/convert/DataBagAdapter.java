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
 * One of Duroc's bags as a DataBag. Tuples are converted as they are read, so a bag that has
 * spilled stays on disk. Code may change the view and its tuples, as it may Pig's; the bag beneath
 * stays as it is.
 */
final class DataBagAdapter extends DefaultAbstractBag {
  private static final long serialVersionUID = 1;

  /** Up to this size tuples are converted once and kept, for code that reads a bag many times. */
  private static final int MOST_KEPT = 4096;

  /** The tuples that come before those of {@code mContents}. */
  private transient Bag unconverted;

  /** Those of them that code has changed, by position. */
  private final transient Map<Long, Tuple> changed = new HashMap<>();

  DataBagAdapter(Bag bag) {
    unconverted = bag;
    mContents = new ArrayList<>();
    mSize = bag.size();
  }

  /** Duroc's own bag, if this is still the same as it. */
  Optional<Bag> unchanged() {
    return mContents.isEmpty() && changed.isEmpty() ? Optional.of(unconverted) : Optional.empty();
  }

  @Override
  public Iterator<Tuple> iterator() {
    if (unconverted.size() > MOST_KEPT) {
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

  /** Java's serialisation gets an ordinary bag. */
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
      return kept == null ? new Watched(tuple, position - 1) : kept;
    }
  }

  /** A tuple that has its bag keep it once it is changed. */
  private final class Watched extends DefaultTuple {
    private static final long serialVersionUID = 1;

    private final long position;

    Watched(dev.duroc.value.Tuple tuple, long position) {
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
