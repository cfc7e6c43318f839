package dev.duroc.runtime;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;

/**
 * A step of a job, as plain serialisable data: programs, and the pieces of input to run each on. A
 * stage has several branches when it reads a union. Its tasks are numbered through the branches in
 * turn, and their output is read in that order.
 *
 * @param rowsWanted how many rows are enough; once they are there, no later task starts
 * @param seed where random numbers start, so that a task that is run again draws the same ones
 */
public record Stage(ImmutableList<Branch> branches, long rowsWanted, long seed)
    implements Serializable {
  public static final long ALL_ROWS = Long.MAX_VALUE;

  public record Branch(PipelineSource source, ImmutableList<Split> splits)
      implements Serializable {}
}
