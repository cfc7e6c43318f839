package dev.duroc.runtime.hash;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.memory.Page;
import dev.duroc.row.IntegerKeySet;
import dev.duroc.row.RowReader;
import dev.duroc.runtime.PageRecordCursor;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.WorkerPool;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Finds the sets of the integers that the keys of some records start with. */
final class IntegerKeys {
  private IntegerKeys() {}

  private interface KeyConsumer {
    void accept(int part, long key);
  }

  /**
   * Returns a set for each of the first parts of the keys.
   *
   * @param portions the pages, in lists that threads can take one at a time
   * @param types INT or LONG for each part
   */
  static List<IntegerKeySet> of(
      List<List<Page>> portions, List<PhysicalType> types, int threads, Runnable checkCancelled) {
    LongSummaryStatistics[][] statistics = new LongSummaryStatistics[portions.size()][types.size()];
    WorkerPool.forEach(
        portions.size(),
        threads,
        portion -> {
          LongSummaryStatistics[] parts = statistics[portion];
          Arrays.setAll(parts, part -> new LongSummaryStatistics());
          forEachKey(
              portions.get(portion), types, checkCancelled, (part, key) -> parts[part].accept(key));
        });
    IntegerKeySet[] sets = new IntegerKeySet[types.size()];
    for (int part = 0; part < sets.length; part++) {
      LongSummaryStatistics all = new LongSummaryStatistics();
      for (LongSummaryStatistics[] parts : statistics) {
        all.combine(parts[part]);
      }
      sets[part] = new IntegerKeySet(all.getMin(), all.getMax(), all.getCount());
    }
    WorkerPool.forEach(
        portions.size(),
        threads,
        portion ->
            forEachKey(
                portions.get(portion), types, checkCancelled, (part, key) -> sets[part].add(key)));
    return List.of(sets);
  }

  private static void forEachKey(
      List<Page> pages, List<PhysicalType> types, Runnable checkCancelled, KeyConsumer consumer) {
    PhysicalType[] parts = types.toArray(PhysicalType[]::new);
    RowReader key = new RowReader();
    for (RecordCursor records = new PageRecordCursor(pages, checkCancelled); records.next(); ) {
      key.start(records.key());
      for (int part = 0; part < parts.length; part++) {
        if (!key.skipIfNull()) {
          consumer.accept(part, parts[part] == PhysicalType.INT ? key.readInt() : key.readLong());
        }
      }
    }
  }
}
