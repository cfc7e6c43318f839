package dev.duroc.engine;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.runtime.Job;
import dev.duroc.stage.pipeline.PackedRowIterator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a plan, as they come. Values are held as {@link PhysicalType} says. Closing it stops
 * the work; {@link #hasNext} throws a {@link DurocException} if the work has failed.
 */
public final class ResultIterator implements Iterator<@Nullable Object[]>, AutoCloseable {
  private final Job output;
  private final PackedRowIterator packed;
  private final Runnable atEnd;
  private @Nullable Object @Nullable [] ahead;
  private boolean ended;

  /** The rows that a stage sends, which have these fields. */
  public ResultIterator(Job output, List<PhysicalType> fields, Runnable atEnd) {
    this.atEnd = atEnd;
    this.output = output;
    this.packed = new PackedRowIterator(fields);
  }

  @Override
  public boolean hasNext() {
    while (ahead == null && !ended) {
      ahead = packed.next();
      if (ahead == null) {
        byte[] chunk = output.nextChunk();
        if (chunk == null) {
          close();
          atEnd.run();
        } else {
          packed.start(chunk);
        }
      }
    }
    return ahead != null;
  }

  @Override
  public @Nullable Object[] next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    @Nullable Object[] row = requireNonNull(ahead);
    ahead = null;
    return row;
  }

  @Override
  public void close() {
    ended = true;
    output.close();
  }
}
