package dev.duroc.runtime;

import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import java.util.List;

/** The materialised output of a stage: packed rows that later stages read. */
public abstract class Exchange {
  /** How the records are arranged, which determines the kind of {@link Split} that reads them. */
  public enum Kind {
    IN_ORDER,
    HASHED,
    SORTED
  }

  /** The output of some tasks, as lanes of pages. A lane is a partition or a sorted run. */
  public record Written(List<List<Page>> lanes, long rows) {}

  private final int id;
  private final PageStore store;

  protected Exchange(int id, PageStore store) {
    this.id = id;
    this.store = store;
  }

  public final int id() {
    return id;
  }

  public final PageStore store() {
    return store;
  }

  public abstract Kind kind();

  /** Makes the output of a stage that has just ended available to readers. */
  public void endStage() {}

  /** Opens a cursor over the records in the task's split. */
  public abstract RecordCursor read(Task task);

  /**
   * Returns, in order, the output of the tasks of a stage that has not been {@linkplain #endStage
   * ended}.
   */
  public abstract Written written();

  /** Adds the pages of a lane that a remote task wrote. Must be called in task order. */
  public abstract void receive(int lane, List<Page> pages);

  /**
   * Adds the statistics of a remote task's output, whose pages stay remote. Must be called in task
   * order.
   */
  public abstract void addStatistics(ExchangeStatistics statistics);
}
