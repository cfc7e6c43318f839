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
 * Streams the rows of a plan, with values represented as {@link PhysicalType} specifies. Closing
 * the iterator stops the work; {@link #hasNext} throws a {@link DurocException} if the work has
 * failed.
 */
public final class ResultIterator implements Iterator<@Nullable Object[]>, AutoCloseable {
  private final Job output;
  private final PackedRowIterator packed;
  private final Runnable onEnd;
  private @Nullable Object @Nullable [] nextRow;
  private boolean ended;

  /** Iterates over the rows that a stage outputs, whose field types are {@code fields}. */
  public ResultIterator(Job output, List<PhysicalType> fields, Runnable onEnd) {
    this.onEnd = onEnd;
    this.output = output;
    this.packed = new PackedRowIterator(fields);
  }

  @Override
  public boolean hasNext() {
    while (nextRow == null && !ended) {
      nextRow = packed.next();
      if (nextRow == null) {
        byte[] chunk = output.nextChunk();
        if (chunk == null) {
          close();
          onEnd.run();
        } else {
          packed.start(chunk);
        }
      }
    }
    return nextRow != null;
  }

  @Override
  public @Nullable Object[] next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    @Nullable Object[] row = requireNonNull(nextRow);
    nextRow = null;
    return row;
  }

  @Override
  public void close() {
    ended = true;
    output.close();
  }
}
