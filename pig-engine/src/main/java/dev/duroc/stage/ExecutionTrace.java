package dev.duroc.stage;

import com.google.common.base.Stopwatch;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.stage.pipeline.PipelineBuilder;
import dev.duroc.stage.required.RequiredProperties;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Records which nodes of a plan run together as a stage, and what each stage costs. */
public final class ExecutionTrace {
  /**
   * A node that a stage's rows pass through.
   *
   * @param fields the node's fields that are used
   * @param rows the number of rows that the node has produced
   */
  public record NodeTrace(RelNode node, List<Integer> fields, LongAdder rows) {}

  /**
   * The trace of one stage.
   *
   * @param consumer the node that consumes the stage's rows, or null if they are the result
   * @param runs how many times the stage ran, which is more than once only in a recursive query
   */
  public record StageTrace(
      List<NodeTrace> nodes,
      @Nullable RelNode consumer,
      Duration time,
      long spilledBytes,
      int runs) {
    private StageTrace plus(StageTrace again) {
      for (int i = 0; i < nodes.size(); i++) {
        nodes.get(i).rows.add(again.nodes.get(i).rows.sum());
      }
      return new StageTrace(
          nodes, consumer, time.plus(again.time), spilledBytes + again.spilledBytes, runs + 1);
    }
  }

  /**
   * A node that is being planned, with the nodes below it that have been added since the last stage
   * ended.
   */
  private record Frame(@Nullable RelNode node, List<NodeTrace> pending) {}

  private final ExecutionContext context;
  private final boolean measures;
  private final Deque<Frame> frames = new ArrayDeque<>(List.of(new Frame(null, new ArrayList<>())));
  private final Map<Object, StageTrace> stages = new LinkedHashMap<>();

  /** If {@code measures} is true, the stages are executed; otherwise no rows are read. */
  ExecutionTrace(ExecutionContext context, boolean measures) {
    this.context = context;
    this.measures = measures;
  }

  boolean measures() {
    return measures;
  }

  List<StageTrace> stages() {
    return List.copyOf(stages.values());
  }

  /** Plans a node, and counts its output rows. */
  PipelineBuilder traceNode(
      RelNode node, RequiredProperties required, Supplier<PipelineBuilder> planning) {
    frames.push(new Frame(node, new ArrayList<>()));
    PipelineBuilder pipeline = planning.get();
    List<NodeTrace> below = frames.pop().pending();
    LongAdder rows = new LongAdder();
    frames.element().pending().addAll(below);
    frames.element().pending().add(new NodeTrace(node, required.fields(node), rows));
    return pipeline.then(
        (block, row, next) -> {
          block.call(block.code().once(block.code().constant(LongAdder.class, rows)), "increment");
          next.accept(block, row);
        });
  }

  /** Records a stage, and executes it by running {@code work} if this trace measures. */
  void stage(Runnable work) {
    Frame frame = frames.element();
    List<NodeTrace> nodes = List.copyOf(frame.pending());
    frame.pending().clear();
    long spilled = context.spilledBytes();
    Stopwatch time = Stopwatch.createStarted();
    if (measures) {
      work.run();
    }
    StageTrace stage =
        new StageTrace(nodes, frame.node(), time.elapsed(), context.spilledBytes() - spilled, 1);
    stages.merge(identityOf(stage), stage, StageTrace::plus);
  }

  /**
   * Returns the key by which stages are merged. Every iteration of a recursive query has the same
   * stages; any other stage is unique.
   */
  private Object identityOf(StageTrace stage) {
    if (frames.stream().noneMatch(frame -> frame.node() instanceof RecursiveUnion)) {
      return new Object();
    }
    return stage.nodes().stream().map(traced -> traced.node().getRelDigest()).toList();
  }
}
