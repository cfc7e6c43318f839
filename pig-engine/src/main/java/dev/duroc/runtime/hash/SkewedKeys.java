package dev.duroc.runtime.hash;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.duroc.memory.Page;
import dev.duroc.row.Slice;
import dev.duroc.runtime.PageRecordCursor;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.value.Bytes;
import java.util.List;

/**
 * The keys whose records would each fill a significant fraction of a hash table, found by sampling.
 *
 * @param bytes the approximate total size of their records
 */
public record SkewedKeys(List<Bytes> keys, long bytes) {
  private static final int SAMPLES_PER_TABLE = 64;
  private static final int MIN_SAMPLES_OF_SKEWED_KEY = 8;

  /** Finds the skewed keys in some pages. There are none if all the records fit in one table. */
  static SkewedKeys among(List<Page> pages, long tableBytes, Runnable checkCancelled) {
    long total = pages.stream().mapToLong(Page::size).sum();
    if (total <= tableBytes) {
      return new SkewedKeys(List.of(), 0);
    }
    Multiset<Bytes> sampled = LinkedHashMultiset.create();
    long untilSample = 0;
    for (RecordCursor records = new PageRecordCursor(pages, checkCancelled); records.next(); ) {
      Slice key = records.key();
      untilSample -= HashJoinBuildTable.BYTES_PER_ROW + key.length() + records.payload().length();
      if (untilSample < 0) {
        untilSample = tableBytes / SAMPLES_PER_TABLE;
        sampled.add(Bytes.copyOf(key.bytes(), key.from(), key.from() + key.length()));
      }
    }
    List<Bytes> skewed =
        sampled.elementSet().stream()
            .filter(key -> sampled.count(key) >= MIN_SAMPLES_OF_SKEWED_KEY)
            .toList();
    return new SkewedKeys(
        skewed, total * skewed.stream().mapToInt(sampled::count).sum() / sampled.size());
  }
}
