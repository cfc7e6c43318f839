package dev.duroc.runtime;

import dev.duroc.memory.PageStore;

/** The packed rows that one stage has written and later stages read. */
public abstract class Exchange {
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

  /** Takes in what the tasks of a stage that has just ended wrote. */
  public void endStage() {}

  /** The records that belong to the task's split. */
  public abstract Records read(Task task);
}
