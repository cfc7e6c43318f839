package dev.duroc.engine;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.Representation;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.stage.Output;
import dev.duroc.stage.PackedRows;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a plan, as they come. Values are held as {@link Representation} says. Closing it
 * stops the work; {@link #hasNext} throws a {@link DurocException} if the work has failed.
 */
public final class Rows implements Iterator<@Nullable Object[]>, AutoCloseable {
  private final Output output;
  private final PackedRows packed;
  private final Runnable atEnd;
  private @Nullable Object @Nullable [] ahead;
  private boolean ended;

  Rows(Output output, RelDataType rowType, Runnable atEnd) {
    this.atEnd = atEnd;
    this.output = output;
    this.packed = new PackedRows(rowType);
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
