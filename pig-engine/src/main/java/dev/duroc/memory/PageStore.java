package dev.duroc.memory;

import dev.duroc.row.ByteArrayBuilder;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps the pages of one exchange or one task, and gives their memory back to the budget when it is
 * closed. Safe to use from several threads.
 */
public final class PageStore implements AutoCloseable {
  private final MemoryBudget budget;
  private final SpillFile spillFile;
  private final AtomicLong reservedBytes = new AtomicLong();

  public PageStore(MemoryBudget budget, SpillFile spillFile) {
    this.budget = budget;
    this.spillFile = spillFile;
  }

  /** Moves the content of {@code buffer} to a new page. */
  public Page take(ByteArrayBuilder buffer) {
    Page page =
        reserve(buffer.size())
            ? new HeapPage(buffer.toArray())
            : spill(buffer.bytes(), buffer.size());
    buffer.clear();
    return page;
  }

  /** A page of an array, which nobody may change from now on. */
  public Page keep(byte[] content) {
    return reserve(content.length) ? new HeapPage(content) : spill(content, content.length);
  }

  private boolean reserve(int bytes) {
    boolean fits = budget.tryReserve(bytes);
    if (fits) {
      reservedBytes.addAndGet(bytes);
    }
    return fits;
  }

  private Page spill(byte[] content, int length) {
    if (budget.sharesDisk()) {
      spillFile.checkShareOfDisk();
    }
    return spillFile.append(content, length);
  }

  @Override
  public void close() {
    budget.release(reservedBytes.getAndSet(0));
  }

  private static final class HeapPage implements Page {
    private final byte[] content;

    HeapPage(byte[] content) {
      this.content = content;
    }

    @Override
    public int size() {
      return content.length;
    }

    @Override
    public byte[] read() {
      return content;
    }
  }
}
