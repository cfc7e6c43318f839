package dev.duroc.explain;

import com.google.common.collect.Lists;
import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.explain.Explanation.Algebra;
import dev.duroc.explain.Explanation.Line;
import dev.duroc.explain.Explanation.Stage;
import dev.duroc.optimize.OrderedAggregate;
import dev.duroc.optimize.WindowNode;
import dev.duroc.stage.ExecutionTrace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Attributes the nodes of a plan to the user's steps, both before and after optimisation. */
final class Explainer {
  private final List<SourceStep> steps;
  private final FieldNamer names = new FieldNamer(this::nameOf);
  private final List<Algebra> algebra = new ArrayList<>();
  private final Map<RelNode, Integer> owners = new HashMap<>();

  /**
   * Identifies a node by its operation and the scans below it, because the optimiser replaces nodes
   * with copies.
   */
  private record NodeSignature(String operation, Set<RelNode> scans) {}

  private final Map<NodeSignature, String> stepsBySignature = new HashMap<>();
  private final Map<RelNode, Set<RelNode>> scans = new HashMap<>();

  Explainer(List<SourceStep> all) {
    steps = all.stream().filter(step -> !step.nested()).toList();
    Set<RelNode> needed = Set.copyOf(PlanWalker.nodes(Util.last(steps).plan()));
    List<String> operations = new ArrayList<>();
    for (SourceStep step : all) {
      if (step.nested()) {
        names.registerNestedAlias(step).ifPresent(operations::add);
        continue;
      }
      Set<Integer> inputs = new LinkedHashSet<>();
      boolean absorbed = !needed.contains(step.plan());
      if (!absorbed) {
        claim(step.plan(), inputs, operations);
      }
      algebra.add(new Algebra(step, List.copyOf(inputs), List.copyOf(operations), absorbed));
      operations.clear();
    }
  }

  List<Algebra> algebra() {
    return algebra;
  }

  /**
   * Attributes a node to the current step, along with all of its inputs that no earlier step owns.
   */
  private void claim(RelNode node, Set<Integer> inputs, List<String> operations) {
    int step = algebra.size();
    Integer owner = owners.putIfAbsent(node, step);
    if (owner != null) {
      if (owner != step) {
        inputs.add(owner);
      }
      return;
    }
    PlanWalker.children(node).forEach(input -> claim(input, inputs, operations));
    NodeDescription.of(node, names)
        .ifPresent(
            description -> {
              operations.add(description.toString());
              stepsBySignature.putIfAbsent(signatureOf(node, description), steps.get(step).name());
            });
  }

  List<Stage> stages(List<ExecutionTrace.StageTrace> traces) {
    List<Stage> stages = new ArrayList<>();
    for (ExecutionTrace.StageTrace trace : traces) {
      Set<RelNode> read =
          new HashSet<>(Lists.transform(trace.nodes(), ExecutionTrace.NodeTrace::node));
      List<Integer> after =
          IntStream.rangeClosed(1, stages.size())
              .filter(number -> read.contains(traces.get(number - 1).consumer()))
              .boxed()
              .toList();
      List<Line> lines = trace.nodes().stream().flatMap(it -> line(it, traces).stream()).toList();
      stages.add(
          new Stage(
              lines,
              after,
              destinationOf(trace.consumer()),
              trace.time(),
              trace.spilledBytes(),
              trace.runs()));
    }
    return stages;
  }

  private Optional<Line> line(
      ExecutionTrace.NodeTrace nodeTrace, List<ExecutionTrace.StageTrace> traces) {
    RelNode node = nodeTrace.node();
    if (node instanceof GroupKeySort
        && traces.stream().noneMatch(trace -> trace.consumer() == node)) {
      return Optional.empty();
    }
    return NodeDescription.of(node, names)
        .map(
            description ->
                new Line(
                    owners.containsKey(node)
                        ? nameOf(node)
                        : stepsBySignature.getOrDefault(signatureOf(node, description), ""),
                    node instanceof FileScan scan && !scan.columns().isEmpty()
                        ? new NodeDescription(
                                description.head(),
                                String.join(
                                    ", ", Lists.transform(nodeTrace.fields(), names.of(scan)::get)))
                            .toString()
                        : description.toString(),
                    nodeTrace.rows().sum()));
  }

  private String destinationOf(@Nullable RelNode node) {
    if (node == null) {
      return "the result";
    } else if (node instanceof Aggregate aggregate) {
      return OrderedAggregate.collectsBags(aggregate) ? "sorted runs" : "partial aggregates";
    } else if (node instanceof Join) {
      return "one side of a join, by key";
    }
    boolean sorts =
        node instanceof CoGroup
            || node instanceof GroupKeySort
            || node instanceof WindowNode
            || (node instanceof Sort sort && !sort.getCollation().getKeys().isEmpty());
    return sorts ? "sorted runs" : "materialised rows";
  }

  private String nameOf(RelNode node) {
    Integer owner = owners.get(node);
    return owner == null ? "" : steps.get(owner).name();
  }

  private NodeSignature signatureOf(RelNode node, NodeDescription description) {
    return new NodeSignature(description.head(), scansOf(node));
  }

  private Set<RelNode> scansOf(RelNode node) {
    Set<RelNode> found = scans.get(node);
    if (found == null) {
      found = new HashSet<>(node instanceof FileScan ? Set.of(node) : Set.of());
      for (RelNode input : PlanWalker.children(node)) {
        found.addAll(scansOf(input));
      }
      scans.put(node, found);
    }
    return found;
  }
}
