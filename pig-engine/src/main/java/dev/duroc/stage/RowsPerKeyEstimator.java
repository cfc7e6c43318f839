package dev.duroc.stage;

import com.google.common.collect.Iterables;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.hash.PartitionedExchange;
import dev.duroc.runtime.index.KeyFrequencies;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.pipeline.StageOutput;
import dev.duroc.stage.pipeline.StageRunner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.tree.Expressions;

/** Estimates how many of the build rows of a hash join each probe row would be compared with. */
final class RowsPerKeyEstimator {
  private RowsPerKeyEstimator() {}

  /** Runs a stage that counts the keys of some partitions. */
  static double estimate(PartitionedExchange build, StageRunner stages) {
    // A cluster shuffles all partitions in order to read any.
    List<Split> splits =
        stages.run().workers().areRemote()
            ? stages.splitPartitions(build, List.of())
            : medianAndLargest(build);
    PipelineBuilder.Source counting =
        (block, next) ->
            block.run(
                Expressions.call(
                    KeyFrequencies.class,
                    "send",
                    ClassBuilder.TASK,
                    StageRunner.records(build, block.code())));
    List<KeyFrequencies> counts = new ArrayList<>();
    try (StageOutput output =
        new StageOutput(PipelineBuilder.from(counting, splits), (block, row) -> {}, stages.run())) {
      for (byte[] chunk = output.nextChunk(); chunk != null; chunk = output.nextChunk()) {
        counts.add(KeyFrequencies.read(chunk));
      }
    }
    // Either a typical key is frequent, or a few keys are so frequent that they dominate.
    counts.sort(Comparator.comparingDouble(KeyFrequencies::rowsPerKey));
    return Math.max(
        counts.get((counts.size() - 1) / 2).rowsPerKey(),
        counts.stream().mapToDouble(KeyFrequencies::pairs).sum() / build.rows());
  }

  private static List<Split> medianAndLargest(PartitionedExchange build) {
    List<Integer> bySize =
        IntStream.range(0, build.partitionCount())
            .boxed()
            .filter(partition -> build.bytes(partition, partition + 1) > 0)
            .sorted(Comparator.comparingLong(partition -> build.bytes(partition, partition + 1)))
            .toList();
    return Stream.of(bySize.get(bySize.size() / 2), Iterables.getLast(bySize))
        .distinct()
        .<Split>map(partition -> new Split.Partitions(partition, partition + 1, 0, 1))
        .toList();
  }
}
