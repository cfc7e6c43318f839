package dev.duroc.runtime.sort;

import com.google.common.collect.Streams;
import dev.duroc.memory.Page;
import dev.duroc.runtime.ExchangeStatistics;
import dev.duroc.runtime.Split;
import dev.duroc.value.Bytes;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Pages of records in key order, and the first key of each page. */
record SortedRun(List<Page> pages, List<Bytes> firstKeys) {
  Stream<ExchangeStatistics.Sample> samples() {
    return Streams.zip(
        firstKeys.stream(),
        pages.stream(),
        (key, page) -> new ExchangeStatistics.Sample(key, page.size()));
  }

  /** Returns the pages that may contain a key in the range. */
  List<Page> pagesFor(Split.Keys range) {
    int from = range.from() == null ? 0 : Math.max(0, pagesStartingBelow(range.from()) - 1);
    int to = range.to() == null ? pages.size() : pagesStartingBelow(range.to());
    return pages.subList(from, to);
  }

  private int pagesStartingBelow(Bytes key) {
    // The comparator never returns 0, so the search ends at the insertion point.
    return ~Collections.binarySearch(firstKeys, key, (first, k) -> first.compareTo(k) < 0 ? -1 : 1);
  }
}
