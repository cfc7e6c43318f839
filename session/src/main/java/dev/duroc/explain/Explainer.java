package dev.duroc.explain;

import com.google.common.collect.Lists;
import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.explain.Explanation.Algebra;
import dev.duroc.explain.Explanation.Line;
import dev.duroc.explain.Explanation.Stage;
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

/** Shares the nodes of a plan out among the user's steps, before and after it is optimised. */
final class Explainer {
  private final List<SourceStep> steps;
  private final FieldNamer names = new FieldNamer(this::nameOf);
  private final List<Algebra> algebra = new ArrayList<>();
  private final Map<RelNode, Integer> owners = new HashMap<>();

  /** The optimiser copies nodes, which are then known by what they do, and to which files. */
  private record Likeness(String operation, Set<RelNode> scans) {}

  private final Map<Likeness, String> likenesses = new HashMap<>();
  private final Map<RelNode, Set<RelNode>> scans = new HashMap<>();

  Explainer(List<SourceStep> all) {
    steps = all.stream().filter(context -> !context.nested()).toList();
    Set<RelNode> needed = Set.copyOf(PlanWalker.nodes(Util.last(steps).plan()));
    List<String> operations = new ArrayList<>();
    for (SourceStep context : all) {
      if (context.nested()) {
        names.learn(context).ifPresent(operations::add);
        continue;
      }
      Set<Integer> inputs = new LinkedHashSet<>();
      boolean absorbed = !needed.contains(context.plan());
      if (!absorbed) {
        claim(context.plan(), inputs, operations);
      }
      algebra.add(new Algebra(context, List.copyOf(inputs), List.copyOf(operations), absorbed));
      operations.clear();
    }
  }

  List<Algebra> algebra() {
    return algebra;
  }

  /** Gives a node to the step at hand, with all that it reads and no earlier step has. */
  private void claim(RelNode node, Set<Integer> inputs, List<String> operations) {
    int step = algebra.size();
    Integer owner = owners.putIfAbsent(node, step);
    if (owner != null) {
      if (owner != step) {
        inputs.add(owner);
      }
      return;
    }
    PlanWalker.of(node).forEach(input -> claim(input, inputs, operations));
    NodeDescription.of(node, names)
        .ifPresent(
            nodeDescription -> {
              operations.add(nodeDescription.toString());
              likenesses.putIfAbsent(likeness(node, nodeDescription), steps.get(step).name());
            });
  }

  List<Stage> stages(List<ExecutionTrace.Leg> legs) {
    List<Stage> stages = new ArrayList<>();
    for (ExecutionTrace.Leg leg : legs) {
      Set<RelNode> read =
          new HashSet<>(Lists.transform(leg.passages(), ExecutionTrace.Passage::node));
      List<Integer> after =
          IntStream.rangeClosed(1, stages.size())
              .filter(number -> read.contains(legs.get(number - 1).into()))
              .boxed()
              .toList();
      List<Line> lines = leg.passages().stream().flatMap(it -> line(it, legs).stream()).toList();
      stages.add(
          new Stage(lines, after, into(leg.into()), leg.time(), leg.spilledBytes(), leg.runs()));
    }
    return stages;
  }

  private Optional<Line> line(ExecutionTrace.Passage passage, List<ExecutionTrace.Leg> legs) {
    RelNode node = passage.node();
    if (node instanceof GroupKeySort && legs.stream().noneMatch(leg -> leg.into() == node)) {
      return Optional.empty();
    }
    return NodeDescription.of(node, names)
        .map(
            nodeDescription ->
                new Line(
                    owners.containsKey(node)
                        ? nameOf(node)
                        : likenesses.getOrDefault(likeness(node, nodeDescription), ""),
                    node instanceof FileScan scan && !scan.columns().isEmpty()
                        ? new NodeDescription(
                                nodeDescription.head(),
                                String.join(
                                    ", ", Lists.transform(passage.fields(), names.of(scan)::get)))
                            .toString()
                        : nodeDescription.toString(),
                    passage.rows().sum()));
  }

  private String into(@Nullable RelNode node) {
    if (node == null) {
      return "the result";
    } else if (node instanceof Aggregate) {
      return "partial aggregates";
    } else if (node instanceof Join) {
      return "one side of a join, by key";
    }
    boolean sorts =
        node instanceof CoGroup
            || node instanceof GroupKeySort
            || node instanceof WindowNode
            || (node instanceof Sort sort && !sort.getCollation().getKeys().isEmpty());
    return sorts ? "sorted runs" : "kept rows";
  }

  private String nameOf(RelNode node) {
    Integer owner = owners.get(node);
    return owner == null ? "" : steps.get(owner).name();
  }

  private Likeness likeness(RelNode node, NodeDescription nodeDescription) {
    return new Likeness(nodeDescription.head(), scansOf(node));
  }

  private Set<RelNode> scansOf(RelNode node) {
    Set<RelNode> found = scans.get(node);
    if (found == null) {
      found = new HashSet<>(node instanceof FileScan ? Set.of(node) : Set.of());
      for (RelNode input : PlanWalker.of(node)) {
        found.addAll(scansOf(input));
      }
      scans.put(node, found);
    }
    return found;
  }
}
