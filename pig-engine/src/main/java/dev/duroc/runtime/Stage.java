package dev.duroc.runtime;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;

/**
 * One step of an execution, as plain serialisable data: pipelines, and the splits to run each on. A
 * stage has several branches when it reads a union. Its tasks are numbered branch by branch, and
 * their output is read in that order.
 *
 * @param rowsWanted the row limit; once that many rows have been produced, no further task starts
 * @param seed the seed for random numbers, so that a retried task draws the same numbers
 */
public record Stage(ImmutableList<Branch> branches, long rowsWanted, long seed)
    implements Serializable {
  public static final long ALL_ROWS = Long.MAX_VALUE;

  public record Branch(PipelineSource source, ImmutableList<Split> splits)
      implements Serializable {}
}
