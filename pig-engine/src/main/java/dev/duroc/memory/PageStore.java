package dev.duroc.memory;

import dev.duroc.row.ByteArrayBuilder;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Stores the pages of one exchange or one task, spilling those that exceed the memory budget.
 * Closing the store releases its memory to the budget. Thread-safe.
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

  /** Creates a page from an array without copying it. The array must not be modified afterwards. */
  public Page wrap(byte[] content) {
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
      spillFile.checkDiskQuota();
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
