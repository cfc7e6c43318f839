package dev.duroc.session.workspace;

/** What a session may do. {@link dev.duroc.storage.Gate} holds it to that. */
public enum Trust {
  /** Read inside the data directory, and write no file, not even a temporary table's. */
  READ_ONLY,
  /** Read and write inside the data directory. */
  CONFINED,
  /** All that the user may, which includes running commands and loading code. */
  FULL
}
