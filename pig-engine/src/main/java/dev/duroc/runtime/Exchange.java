package dev.duroc.runtime;

import dev.duroc.memory.PageStore;

/** The packed rows that one stage has written and later stages read. */
public interface Exchange {
  int id();

  PageStore store();

  /** The records that belong to the task's split. */
  Records read(Task task);
}
