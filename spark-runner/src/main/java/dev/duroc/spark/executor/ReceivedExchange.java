package dev.duroc.spark.executor;

import dev.duroc.memory.MemoryBudget;
import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.memory.SpillFile;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.spark.shuffle.ShufflePage;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An exchange on an executor, holding the pages that it has received. They spill like any other
 * pages.
 */
final class ReceivedExchange implements Closeable {
  private record ReceivedPage(int writer, int number, int lane, Page page) {}

  private final SpillFile spillFile = new SpillFile(ExecutorSession.scratchDirectory());
  private final Exchange exchange;

  private ReceivedExchange(ExchangeHandle handle, MemoryBudget budget) {
    PageStore store = new PageStore(budget, spillFile);
    exchange =
        switch (handle.kind()) {
          case IN_ORDER -> new PartitionedExchange(handle.exchange(), store, 1);
          case HASHED ->
              new PartitionedExchange(handle.exchange(), store, PartitionedExchange.PARTITIONS);
          case SORTED -> new SortedExchange(handle.exchange(), store);
        };
  }

  static ReceivedExchange of(
      ExchangeHandle handle, Iterable<ShufflePage> shufflePages, MemoryBudget budget) {
    ReceivedExchange receivedExchange = new ReceivedExchange(handle, budget);
    try {
      receivedExchange.receive(shufflePages);
      return receivedExchange;
    } catch (Throwable failure) {
      // Spark throws checked exceptions that it does not declare.
      receivedExchange.close();
      throw failure;
    }
  }

  /**
   * A shuffle delivers pages in any order. Sorting them by writer makes every run produce the same
   * bytes.
   */
  private void receive(Iterable<ShufflePage> shufflePages) {
    List<ReceivedPage> received = new ArrayList<>();
    for (ShufflePage page : shufflePages) {
      received.add(
          new ReceivedPage(
              page.writer(), page.number(), page.lane(), exchange.store().wrap(page.page())));
    }
    received.sort(
        Comparator.comparingInt(ReceivedPage::writer).thenComparingInt(ReceivedPage::number));
    Map<List<Integer>, List<Page>> lanes = new LinkedHashMap<>();
    received.forEach(
        it ->
            lanes
                .computeIfAbsent(List.of(it.writer, it.lane), unused -> new ArrayList<>())
                .add(it.page));
    lanes.forEach((writerAndLane, pages) -> exchange.receive(writerAndLane.get(1), pages));
  }

  Exchange exchange() {
    return exchange;
  }

  long spilledBytes() {
    return spillFile.size();
  }

  @Override
  public void close() {
    exchange.store().close();
    spillFile.close();
  }
}
