package dev.duroc.optimize.join;

import com.google.common.collect.Lists;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Estimates the number of distinct values of a join key. Columns that are equated with one another
 * are assumed to hold the key of the smallest of their tables.
 */
final class DistinctKeyEstimator {
  private final JoinGraph graph;
  private final CardinalityEstimator estimator;
  private final MutableGraph<Integer> equated =
      GraphBuilder.undirected().allowsSelfLoops(true).build();
  private final Map<Integer, Double> counts = new HashMap<>();

  DistinctKeyEstimator(JoinGraph graph, CardinalityEstimator estimator) {
    this.graph = graph;
    this.estimator = estimator;
    for (RexNode predicate : graph.predicates()) {
      List<Integer> fields = RelOptUtil.InputFinder.bits(predicate).asList();
      fields.forEach(equated::addNode);
      if (predicate.isA(SqlKind.EQUALS) && fields.size() == 2) {
        equated.putEdge(fields.get(0), fields.get(1));
      }
    }
  }

  /**
   * The estimated number of distinct keys for some equalities. Several equalities between two
   * tables form one composite key.
   */
  double of(List<RexNode> equalities) {
    Map<Set<JoinGraph.Input>, Double> byTables = new HashMap<>();
    for (RexNode equality : equalities) {
      List<Integer> fields = RelOptUtil.InputFinder.bits(equality).asList();
      double values = fields.stream().mapToDouble(this::distinctCount).min().orElse(1);
      byTables.merge(Set.copyOf(Lists.transform(fields, this::inputOf)), values, (a, b) -> a * b);
    }
    return byTables.entrySet().stream()
        .mapToDouble(key -> Math.min(key.getValue(), smallest(key.getKey().stream())))
        .reduce(1, (a, b) -> a * b);
  }

  private double distinctCount(int field) {
    return counts.computeIfAbsent(
        field,
        unused -> smallest(Graphs.reachableNodes(equated, field).stream().map(this::inputOf)));
  }

  private double smallest(Stream<JoinGraph.Input> inputs) {
    return Math.max(
        1, inputs.mapToDouble(input -> estimator.unfilteredRows(input.plan())).min().orElse(1));
  }

  private JoinGraph.Input inputOf(int field) {
    return graph.inputs().stream()
        .filter(input -> input.fields().get(field))
        .findFirst()
        .orElseThrow();
  }
}
