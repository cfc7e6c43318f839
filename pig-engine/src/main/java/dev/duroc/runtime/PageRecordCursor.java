package dev.duroc.runtime;

import dev.duroc.memory.Page;
import java.util.Iterator;
import java.util.List;

/** A cursor over the records in a list of pages. */
public final class PageRecordCursor extends RecordCursor {
  private final Iterator<Page> pages;
  private final Runnable checkCancelled;
  private byte[] page = new byte[0];
  private int offset;

  public PageRecordCursor(List<Page> pages, Runnable checkCancelled) {
    this.pages = pages.iterator();
    this.checkCancelled = checkCancelled;
  }

  @Override
  public boolean next() {
    while (offset == page.length) {
      if (!pages.hasNext()) {
        return false;
      }
      checkCancelled.run();
      page = pages.next().read();
      offset = 0;
    }
    offset = moveTo(page, offset);
    return true;
  }
}
