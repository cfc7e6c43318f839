package dev.duroc.session.workspace;

/** Where a session's files are, and what runs its plans. */
public enum ExecutionTarget {
  /** Hadoop's default file system, if one is configured; this process. */
  USUAL,
  /** Local files; this process. */
  LOCAL,
  /** Files as usual; a Spark cluster. */
  SPARK,
  /** Local files; Spark, in this process. */
  SPARK_LOCAL;

  public boolean hasLocalFiles() {
    return this == LOCAL || this == SPARK_LOCAL;
  }

  public boolean isSpark() {
    return this == SPARK || this == SPARK_LOCAL;
  }
}
