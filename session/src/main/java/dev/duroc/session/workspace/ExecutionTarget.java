package dev.duroc.session.workspace;

/** Which file system a session uses, and where its plans run. */
public enum ExecutionTarget {
  /** Hadoop's default file system, if one is configured; plans run in this process. */
  DEFAULT,
  /** Local files; plans run in this process. */
  LOCAL,
  /** Hadoop's default file system, if one is configured; plans run on a Spark cluster. */
  SPARK,
  /** Local files; plans run on Spark, in this process. */
  SPARK_LOCAL;

  public boolean hasLocalFiles() {
    return this == LOCAL || this == SPARK_LOCAL;
  }

  public boolean isSpark() {
    return this == SPARK || this == SPARK_LOCAL;
  }
}
