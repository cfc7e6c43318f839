package dev.duroc.memory;

import static java.util.Objects.requireNonNull;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list of values that can be larger than memory. The first values are held as objects and the
 * rest in pages that can spill. The most recently used pages are cached in unpacked form.
 */
public final class PagedList {
  private static final int PAGE_VALUES = 256;
  private static final int UNPACKED_PAGES = 64;

  private final PageStore store;
  private final int heldAsObjects;
  private final List<@Nullable Object> head = new ArrayList<>();
  private final List<Page> pages = new ArrayList<>();
  private final List<@Nullable Object> tail = new ArrayList<>();
  private final Map<Integer, Tuple> unpacked =
      new LinkedHashMap<>(2, 0.75f, /* accessOrder= */ true);
  private int lastPage = -1;
  private Tuple last = Tuple.of();
  private int size;

  public PagedList(PageStore store, int heldAsObjects) {
    this.store = store;
    this.heldAsObjects = heldAsObjects;
  }

  public int size() {
    return size;
  }

  public void add(@Nullable Object value) {
    (size++ < heldAsObjects ? head : tail).add(value);
    if (tail.size() == PAGE_VALUES) {
      RowWriter writer = new RowWriter();
      writer.writeTuple(new Tuple(tail.toArray()));
      pages.add(store.take(writer));
      tail.clear();
    }
  }

  public @Nullable Object get(int index) {
    if (index < heldAsObjects) {
      return head.get(index);
    }
    int page = (index - heldAsObjects) / PAGE_VALUES;
    int within = (index - heldAsObjects) % PAGE_VALUES;
    if (page == pages.size()) {
      return tail.get(within);
    } else if (page != lastPage) {
      lastPage = page;
      last = unpacked.computeIfAbsent(page, this::unpack);
      if (unpacked.size() > UNPACKED_PAGES) {
        unpacked.remove(unpacked.keySet().iterator().next());
      }
    }
    return last.get(within);
  }

  public int getInt(int index) {
    return (Integer) requireNonNull(get(index));
  }

  private Tuple unpack(int page) {
    RowReader reader = new RowReader();
    reader.start(pages.get(page).read(), 0);
    return reader.readTuple();
  }
}
