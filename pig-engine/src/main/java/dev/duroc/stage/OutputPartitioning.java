package dev.duroc.stage;

/** How the rows of a STORE may be spread over tasks that each write files of their own. */
public enum OutputPartitioning {
  /** Each task's rows are a part. */
  BY_TASK,
  /** All rows are one part. */
  TOGETHER,
  /** The last field of a row is the number of its part. */
  BY_LAST_FIELD
}
