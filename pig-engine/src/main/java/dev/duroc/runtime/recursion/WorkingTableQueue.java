package dev.duroc.runtime.recursion;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.memory.Page;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/**
 * The working table of a recursive query. It is a cursor over the rows of each iteration in turn,
 * and the rows that are added meanwhile make up the next.
 */
public final class WorkingTableQueue extends RecordCursor {
  private static final int MAX_ITERATIONS = 100_000;
  private static final int PAGE_BYTES = 64 << 10;

  /**
   * Where a recursive query stands.
   *
   * @param query where its name is declared
   * @param iteration the number of the next iteration; the seed is iteration 0
   * @param rowsWanted how many rows are needed, from the latest iteration onwards
   */
  public record State(Span query, int iteration, long rowsWanted) implements Serializable {}

  private final Task task;
  private final State start;
  private final Slice noKey = new Slice();
  private int iteration;
  private long rows;

  // The rows of an iteration are in pages, which can spill, and then in a buffer.
  private final Deque<Page> pages = new ArrayDeque<>();
  private final List<Page> nextPages = new ArrayList<>();
  private ByteArrayBuilder buffer = new ByteArrayBuilder();
  private ByteArrayBuilder nextBuffer = new ByteArrayBuilder();

  private byte[] page = new byte[0];
  private int offset;
  private int end;

  /** Creates an empty queue, to which the rows of the latest iteration are to be added. */
  public WorkingTableQueue(Task task, State start) {
    this.task = task;
    this.start = start;
    this.iteration = start.iteration() - 1;
  }

  /** Fails if a recursive query may not start an iteration. */
  public static void checkIteration(int iteration, Span query) {
    if (iteration > MAX_ITERATIONS) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED,
              String.format(
                  Locale.ROOT,
                  "`%s` still finds rows after %,d iterations",
                  query.text(),
                  MAX_ITERATIONS))
          .at(query)
          .because("its second half may never run out of rows, or the data may hold a cycle")
          .fix(
              "end it with a WHERE, or write UNION for UNION ALL to leave out rows that have been seen")
          .toException();
    }
  }

  public void add(Slice row) {
    rows++;
    RecordCursor.append(nextBuffer, noKey, row);
    if (nextBuffer.size() >= PAGE_BYTES) {
      nextPages.add(task.store().take(nextBuffer));
    }
  }

  /** The number of the iteration whose rows are being added. */
  public int iteration() {
    return iteration;
  }

  @Override
  public boolean next() {
    while (offset == end) {
      task.checkCancelled();
      if (!pages.isEmpty()) {
        page = pages.remove().read();
        offset = 0;
        end = page.length;
      } else if (buffer.size() > 0) {
        page = buffer.bytes();
        offset = 0;
        end = buffer.size();
        buffer.clear();
      } else if (!startIteration()) {
        return false;
      }
    }
    offset = moveTo(page, offset);
    return true;
  }

  private boolean startIteration() {
    if ((nextPages.isEmpty() && nextBuffer.size() == 0) || rows >= start.rowsWanted()) {
      return false;
    }
    checkIteration(++iteration, start.query());
    pages.addAll(nextPages);
    nextPages.clear();
    ByteArrayBuilder empty = buffer;
    buffer = nextBuffer;
    nextBuffer = empty;
    return true;
  }
}
