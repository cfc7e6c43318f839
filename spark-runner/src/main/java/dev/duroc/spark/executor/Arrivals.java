package dev.duroc.spark.executor;

import dev.duroc.memory.MemoryBudget;
import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.memory.SpillFile;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.Port;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.spark.data.Parcel;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An exchange on an executor, with the pages that it has been sent. They spill like any others. */
final class Arrivals implements Closeable {
  private record Arrival(int writer, int number, int lane, Page page) {}

  private final SpillFile spillFile = new SpillFile(Outpost.scratchDirectory());
  private final Exchange exchange;

  private Arrivals(Port port, MemoryBudget budget) {
    PageStore store = new PageStore(budget, spillFile);
    exchange =
        switch (port.kind()) {
          case IN_ORDER -> new PartitionedExchange(port.exchange(), store, 1);
          case HASHED ->
              new PartitionedExchange(port.exchange(), store, PartitionedExchange.PARTITIONS);
          case SORTED -> new SortedExchange(port.exchange(), store);
        };
  }

  static Arrivals of(Port port, Iterable<Parcel> parcels, MemoryBudget budget) {
    Arrivals arrivals = new Arrivals(port, budget);
    try {
      arrivals.receive(parcels);
      return arrivals;
    } catch (Throwable failure) {
      // Spark throws checked exceptions that it does not declare.
      arrivals.close();
      throw failure;
    }
  }

  /**
   * A shuffle brings pages in any order. In that of their writers, every run gives the same bytes.
   */
  private void receive(Iterable<Parcel> parcels) {
    List<Arrival> arrivals = new ArrayList<>();
    for (Parcel parcel : parcels) {
      arrivals.add(
          new Arrival(
              parcel.writer(),
              parcel.number(),
              parcel.lane(),
              exchange.store().keep(parcel.page())));
    }
    arrivals.sort(Comparator.comparingInt(Arrival::writer).thenComparingInt(Arrival::number));
    Map<List<Integer>, List<Page>> lanes = new LinkedHashMap<>();
    arrivals.forEach(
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
