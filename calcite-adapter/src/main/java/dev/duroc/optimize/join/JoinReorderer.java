package dev.duroc.optimize.join;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Orders each run of joins by the sizes of its files. Of the parts that a test connects, it keeps
 * joining the two that promise the fewest rows; parts are crossed only when nothing connects them.
 */
public final class JoinReorderer {
  /**
   * Inputs that have been joined.
   *
   * @param fields the number that the {@link JoinGraph} gives each field of the plan
   */
  private record Part(RelNode plan, List<Integer> fields, ImmutableBitSet holds, double rows) {}

  /** A join that could come next. A lower rank goes first, whatever the rows. */
  private record Choice(int rank, double rows, Runnable make) {}

  private static final int BY_EQUALITY = 0;
  private static final int BY_OTHER_TEST = 1;
  private static final int CROSSED = 2;

  private final CardinalityEstimator estimator;
  private final JoinGraph graph;
  private final RexBuilder rex;
  private final List<Part> parts = new ArrayList<>();
  private final List<JoinGraph.Input> attachments = new ArrayList<>();

  /** The tests that have not been made yet, and the fields that each reads. */
  private final Map<RexNode, ImmutableBitSet> tests = new LinkedHashMap<>();

  private final DistinctKeyEstimator distinctKeyEstimator;

  private JoinReorderer(JoinGraph graph, CardinalityEstimator estimator, RexBuilder rex) {
    this.estimator = estimator;
    this.graph = graph;
    this.rex = rex;
    this.distinctKeyEstimator = new DistinctKeyEstimator(graph, estimator);
    graph.tests().forEach(test -> tests.put(test, RelOptUtil.InputFinder.bits(test)));
  }

  public static RelNode apply(RelNode node, CardinalityEstimator estimator) {
    if (JoinGraph.isOpen(node)) {
      JoinGraph graph = new JoinGraph(node);
      if (graph.inputs().stream().filter(input -> input.type() == JoinRelType.INNER).count() > 1) {
        return new JoinReorderer(graph, estimator, node.getCluster().getRexBuilder())
            .order(node.getRowType());
      }
    }
    List<RelNode> inputs = node.getInputs().stream().map(input -> apply(input, estimator)).toList();
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }

  private RelNode order(RelDataType rowType) {
    for (JoinGraph.Input input : graph.inputs()) {
      if (input.type() == JoinRelType.INNER) {
        Part part =
            part(
                apply(input.plan(), estimator),
                input.fields().asList(),
                estimator.rows(input.plan()));
        parts.add(filter(filter(part, take(part.holds())), implied(part.holds())));
      } else {
        attachments.add(input);
      }
    }
    while (parts.size() > 1 || !attachments.isEmpty()) {
      choices()
          .min(Comparator.comparingInt(Choice::rank).thenComparingDouble(Choice::rows))
          .orElseThrow()
          .make()
          .run();
    }
    Part all = parts.get(0);
    return RelNodes.project(
        all.plan(), renumber(graph.result(), all.fields(), RelNodes.fields(all.plan())), rowType);
  }

  private static Part part(RelNode plan, List<Integer> fields, double rows) {
    return new Part(plan, fields, ImmutableBitSet.of(fields), Math.max(1, rows));
  }

  private Stream<Choice> choices() {
    Stream.Builder<Choice> choices = Stream.builder();
    for (int i = 0; i < parts.size(); i++) {
      for (Part right : Util.skip(parts, i + 1)) {
        choices.add(joining(parts.get(i), right));
      }
      for (JoinGraph.Input input : attachments) {
        ImmutableBitSet needed =
            RelOptUtil.InputFinder.bits(input.on(), null).except(input.fields());
        if (parts.get(i).holds().contains(needed)) {
          choices.add(attaching(parts.get(i), input));
        }
      }
    }
    return choices.build();
  }

  private Choice joining(Part left, Part right) {
    ImmutableBitSet both = left.holds().union(right.holds());
    List<RexNode> between = available(both);
    Map<Boolean, List<RexNode>> byKind =
        between.stream().collect(Collectors.partitioningBy(test -> isKey(test, left, right)));
    List<RexNode> keys = requireNonNull(byKind.get(true));
    double rows =
        left.rows()
            * right.rows()
            / distinctKeyEstimator.of(keys)
            * kept(requireNonNull(byKind.get(false)));
    boolean oneRow = Math.min(left.rows(), right.rows()) == 1;
    int rank =
        !keys.isEmpty() || (oneRow && !between.isEmpty())
            ? BY_EQUALITY
            : between.isEmpty() ? CROSSED : BY_OTHER_TEST;
    return new Choice(
        rank,
        rows,
        () -> {
          parts.remove(right);
          parts.set(parts.indexOf(left), join(left, right, JoinRelType.INNER, take(both), rows));
        });
  }

  private Choice attaching(Part left, JoinGraph.Input input) {
    double rows =
        left.rows()
            * (input.type().projectsRight() || input.type() == JoinRelType.LEFT_MARK
                ? 1
                : CardinalityEstimator.LOOK_UP_KEEPS);
    return new Choice(
        BY_EQUALITY,
        rows,
        () -> {
          attachments.remove(input);
          Part joined =
              join(
                  left,
                  part(apply(input.plan(), estimator), input.fields().asList(), 1),
                  input.type(),
                  input.on(),
                  rows);
          parts.set(parts.indexOf(left), filter(joined, take(joined.holds())));
        });
  }

  private static boolean isKey(RexNode test, Part left, Part right) {
    if (!test.isA(SqlKind.EQUALS) && !test.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
      return false;
    }
    return ((RexCall) test)
        .getOperands().stream()
            .map(RelOptUtil.InputFinder::bits)
            .allMatch(side -> left.holds().contains(side) || right.holds().contains(side));
  }

  private Part join(Part left, Part right, JoinRelType type, List<RexNode> on, double rows) {
    List<Integer> fields = RelNodes.concat(left.fields(), right.fields());
    List<RexNode> columns =
        RelNodes.concat(
            RelNodes.fields(left.plan()),
            RexUtil.shift(RelNodes.fields(right.plan()), left.fields().size()));
    RelNode plan = RelNodes.join(left.plan(), right.plan(), type, renumber(on, fields, columns));
    return part(plan, fields.subList(0, RelNodes.width(plan)), rows);
  }

  private Part filter(Part part, List<RexNode> wanted) {
    RelNode plan =
        RelNodes.filter(part.plan(), renumber(wanted, part.fields(), RelNodes.fields(part.plan())));
    return part(plan, part.fields(), part.rows() * kept(wanted));
  }

  private static double kept(List<RexNode> wanted) {
    return wanted.stream().mapToDouble(CardinalityEstimator::kept).reduce(1, (a, b) -> a * b);
  }

  private List<RexNode> available(ImmutableBitSet fields) {
    return List.copyOf(Maps.filterValues(tests, fields::contains).keySet());
  }

  private List<RexNode> take(ImmutableBitSet fields) {
    List<RexNode> taken = available(fields);
    taken.forEach(tests::remove);
    return taken;
  }

  /** What each OR over several inputs asks of these fields alone, whichever branch holds. */
  private List<RexNode> implied(ImmutableBitSet fields) {
    List<RexNode> implied = new ArrayList<>();
    for (RexNode test : tests.keySet()) {
      List<List<RexNode>> branches =
          Lists.transform(
              RelOptUtil.disjunctions(test),
              branch ->
                  RelOptUtil.conjunctions(branch).stream()
                      .filter(
                          part ->
                              cannotFail(part)
                                  && fields.contains(RelOptUtil.InputFinder.bits(part)))
                      .toList());
      if (branches.size() > 1 && branches.stream().noneMatch(List::isEmpty)) {
        implied.add(
            RexUtil.composeDisjunction(
                rex, Lists.transform(branches, branch -> RexUtil.composeConjunction(rex, branch))));
      }
    }
    return implied;
  }

  private static boolean cannotFail(RexNode test) {
    return !(test instanceof RexCall call)
        || RelOptUtil.InputFinder.bits(test).isEmpty()
        || ((call.isA(SqlKind.COMPARISON) || call.isA(SqlKind.AND) || call.isA(SqlKind.OR))
            && call.getOperands().stream().allMatch(JoinReorderer::cannotFail));
  }

  private List<RexNode> renumber(
      List<RexNode> expressions, List<Integer> fields, List<RexNode> columns) {
    int count = Collections.max(fields) + 1;
    List<RexNode> byNumber = new ArrayList<>(Collections.nCopies(count, columns.get(0)));
    for (int i = 0; i < fields.size(); i++) {
      byNumber.set(fields.get(i), columns.get(i));
    }
    return RelNodes.over(expressions, byNumber, rex);
  }
}
