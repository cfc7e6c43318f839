package dev.duroc.runtime.index;

import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import dev.duroc.runtime.sort.SortedExchange;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;

/**
 * One task's cursor over the index of a join. Write the {@link #range} of each branch of the
 * condition, call {@link #find}, and then iterate over the candidates, branch by branch. If the
 * index has summaries, the rows that certainly match are returned as one.
 */
public final class IndexProbe extends RecordCursor {
  private static final int MAX_MATCHES = 1024;

  private record Index(List<RangeTree> trees) {}

  private final RangeSearch[] searches;
  private final RowSummarizer summarizer;
  private final List<Tuple> matches = new ArrayList<>();
  private int branch;

  /** Opens the index of a sorted exchange. The first task builds it, and the others share it. */
  public IndexProbe(Task task, int exchangeId, int branches, RowSummarizer summarizer) {
    SortedExchange sorted = task.context().exchange(exchangeId, SortedExchange.class);
    Index index =
        sorted.index(
            Index.class,
            task,
            records -> new Index(RangeTree.allOf(records, branches, summarizer, sorted.store())));
    this.summarizer = summarizer;
    this.searches =
        index.trees().stream()
            .map(tree -> new RangeSearch(tree, task::checkCancelled))
            .toArray(RangeSearch[]::new);
  }

  public IndexKey range(int branchNumber) {
    return searches[branchNumber].range();
  }

  public void find() {
    branch = 0;
    searches[0].start();
  }

  @Override
  public boolean next() {
    while (!(summarizer.isEmpty() ? nextRow() : nextSummary())) {
      if (branch == searches.length - 1) {
        return false;
      }
      searches[++branch].start();
    }
    return true;
  }

  private boolean nextRow() {
    RangeSearch search = searches[branch];
    if (!search.next()) {
      return false;
    }
    moveTo(search.page(), search.offset());
    return true;
  }

  private boolean nextSummary() {
    matches.clear();
    while (matches.size() < MAX_MATCHES && nextRow()) {
      // A row with an unknown key may not match. All such rows come first.
      if (key.length() == 0 || range(branch).size() == 0) {
        return true;
      }
      matches.add(summarizer.unpack(payload.bytes(), payload.from()));
    }
    if (matches.isEmpty()) {
      return false;
    }
    Slice summary = summarizer.summarize(matches);
    payload.set(summary.bytes(), summary.from(), summary.length());
    return true;
  }

  /** The branch for which the current row was found. */
  public int branch() {
    return branch;
  }
}
