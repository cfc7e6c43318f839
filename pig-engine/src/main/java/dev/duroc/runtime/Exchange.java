package dev.duroc.runtime;

import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import java.util.List;

/** The packed rows that one stage has written and later stages read. */
public abstract class Exchange {
  /** How the records are arranged, which decides the kind of {@link Split} that reads them. */
  public enum Kind {
    IN_ORDER,
    HASHED,
    SORTED
  }

  /** What some tasks have written. A lane is a partition, or a sorted run. */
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

  /** Takes in what the tasks of a stage that has just ended wrote. */
  public void endStage() {}

  /** The records that belong to the task's split. */
  public abstract RecordCursor read(Task task);

  /** What the tasks of a stage that has not been {@linkplain #endStage ended} wrote, in order. */
  public abstract Written written();

  /** Takes in the pages of a lane that a task wrote elsewhere. Tasks come in their order. */
  public abstract void receive(int lane, List<Page> pages);

  /** Notes what a task wrote and keeps elsewhere. Tasks come in their order. */
  public abstract void note(ExchangeStatistics statistics);
}
