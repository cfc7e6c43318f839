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

/** Notes which nodes of a plan run together as a stage, and what each stage costs. */
public final class ExecutionTrace {
  /**
   * A node that a stage's rows pass through.
   *
   * @param fields those of its fields that anything reads
   * @param rows how many rows it has given
   */
  public record Passage(RelNode node, List<Integer> fields, LongAdder rows) {}

  /**
   * A stage.
   *
   * @param into the node that gathers its rows, or null if they are the result
   * @param runs how often it ran, which is more than once only in a recursion
   */
  public record Leg(
      List<Passage> passages, @Nullable RelNode into, Duration time, long spilledBytes, int runs) {
    private Leg plus(Leg again) {
      for (int i = 0; i < passages.size(); i++) {
        passages.get(i).rows.add(again.passages.get(i).rows.sum());
      }
      return new Leg(
          passages, into, time.plus(again.time), spilledBytes + again.spilledBytes, runs + 1);
    }
  }

  /** A node that is being planned, and what its inputs have passed since the last stage. */
  private record Frame(@Nullable RelNode node, List<Passage> pending) {}

  private final ExecutionContext run;
  private final boolean measures;
  private final Deque<Frame> frames = new ArrayDeque<>(List.of(new Frame(null, new ArrayList<>())));
  private final Map<Object, Leg> legs = new LinkedHashMap<>();

  /** A trace that {@code measures} runs the stages. Any other reads no rows. */
  ExecutionTrace(ExecutionContext run, boolean measures) {
    this.run = run;
    this.measures = measures;
  }

  boolean measures() {
    return measures;
  }

  List<Leg> legs() {
    return List.copyOf(legs.values());
  }

  /** Plans a node, and counts the rows that leave it. */
  PipelineBuilder through(
      RelNode node, RequiredProperties required, Supplier<PipelineBuilder> planning) {
    frames.push(new Frame(node, new ArrayList<>()));
    PipelineBuilder pipeline = planning.get();
    List<Passage> below = frames.pop().pending();
    LongAdder rows = new LongAdder();
    frames.element().pending().addAll(below);
    frames.element().pending().add(new Passage(node, required.fields(node), rows));
    return pipeline.then(
        (block, row, next) -> {
          block.call(block.code().once(block.code().constant(LongAdder.class, rows)), "increment");
          next.accept(block, row);
        });
  }

  /** Ends a stage, which {@code work} runs. */
  void stage(Runnable work) {
    Frame frame = frames.element();
    List<Passage> passages = List.copyOf(frame.pending());
    frame.pending().clear();
    long spilled = run.spilledBytes();
    Stopwatch time = Stopwatch.createStarted();
    if (measures) {
      work.run();
    }
    Leg leg = new Leg(passages, frame.node(), time.elapsed(), run.spilledBytes() - spilled, 1);
    legs.merge(identityOf(leg), leg, Leg::plus);
  }

  /** Each round of a recursion has the same stages. Anywhere else, a stage is like no other. */
  private Object identityOf(Leg leg) {
    if (frames.stream().noneMatch(frame -> frame.node() instanceof RecursiveUnion)) {
      return new Object();
    }
    return leg.passages().stream().map(passage -> passage.node().getRelDigest()).toList();
  }
}
