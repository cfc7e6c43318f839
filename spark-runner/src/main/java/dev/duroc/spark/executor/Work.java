package dev.duroc.spark.executor;

import com.google.common.collect.ImmutableList;
import dev.duroc.cluster.Errand;
import dev.duroc.runtime.Port;
import dev.duroc.runtime.Program;
import dev.duroc.spark.data.Parcel;
import dev.duroc.spark.data.Tasks;
import dev.duroc.udf.Kit;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * A stage without its splits, as every one of its Spark tasks gets it.
 *
 * @param kit null if the session has loaded no code
 * @param errand what takes the tasks' output, or null if it is kept for the driver or a later stage
 */
public record Work(
    Terms terms,
    ImmutableList<Program> programs,
    long rowsWanted,
    long seed,
    ImmutableList<Bundle> bundles,
    @Nullable Kit kit,
    @Nullable Errand<?> errand)
    implements Tasks.Body<Assignment> {

  /** The exchange that the stage writes, if any. */
  public Optional<Port> sink() {
    return programs.stream()
        .flatMap(program -> program.constantsOf(Port.class))
        .filter(port -> port.role() == Port.Role.WRITES)
        .findAny();
  }

  /** The counts of rows that EXPLAIN ANALYZE has put in the programs. */
  public List<LongAdder> counters() {
    return programs.stream()
        .flatMap(program -> program.constantsOf(LongAdder.class))
        .distinct()
        .toList();
  }

  @Override
  public Iterator<Parcel> run(
      Assignment assignment, List<Iterable<Parcel>> inputs, TaskContext context) {
    return new Performance(this, assignment, context).run(inputs);
  }

  /** Frees at once what this JVM holds for a run that has ended. */
  public static void forget(UUID run) {
    Performance.forget(run);
  }
}
