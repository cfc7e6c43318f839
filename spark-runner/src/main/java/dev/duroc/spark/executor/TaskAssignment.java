package dev.duroc.spark.executor;

import com.google.common.collect.ImmutableList;
import dev.duroc.runtime.ExchangeHandle;
import dev.duroc.runtime.Split;
import java.io.Serializable;

/**
 * The tasks of a stage that one Spark task runs: one, or several that read little.
 *
 * @param firstTask the number in the stage of the first
 * @param ports the exchange that each of the Spark task's inputs is for
 */
public record TaskAssignment(
    int firstTask, ImmutableList<Piece> pieces, ImmutableList<ExchangeHandle> ports)
    implements Serializable {
  /** A split, and the number of the program that reads it. */
  public record Piece(int program, Split split) implements Serializable {}
}
