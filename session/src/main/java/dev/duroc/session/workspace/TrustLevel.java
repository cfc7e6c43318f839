package dev.duroc.session.workspace;

/** What a session may do. {@link dev.duroc.storage.AccessControl} holds it to that. */
public enum TrustLevel {
  /** Read inside the data directory, and write no file, not even a temporary table's. */
  READ_ONLY,
  /** Read and write inside the data directory. */
  CONFINED,
  /** All that the user may, which includes running commands and loading code. */
  FULL
}
