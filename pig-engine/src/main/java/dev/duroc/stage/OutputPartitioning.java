package dev.duroc.stage;

/** How the rows of a STORE may be distributed over tasks that each write their own files. */
public enum OutputPartitioning {
  /** Each task's rows form one part. */
  BY_TASK,
  /** All rows form one part. */
  SINGLE,
  /** The last field of a row is the number of its part. */
  BY_LAST_FIELD
}
