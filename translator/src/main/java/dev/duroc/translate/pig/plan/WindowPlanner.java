package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sql.function.aggregate.ReducibleAggregate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Util;

/** Adds window functions to a plan as columns, one window at a time. */
final class WindowPlanner {
  private final NodeComments comments;
  private final PlanProperties properties;
  private final RelBuilder builder;
  private final Map<RexNode, NodeComment> functionComments = new HashMap<>();
  private RelNode plan;

  WindowPlanner(RelNode plan, NodeComments comments, PlanProperties properties) {
    this.plan = plan;
    this.comments = comments;
    this.properties = properties;
    this.builder = PlanFactories.newBuilder(plan.getCluster());
  }

  static RelNode reduce(Project project, NodeComments comments, PlanProperties properties) {
    WindowPlanner windows = new WindowPlanner(project.getInput(), comments, properties);
    NodeComment own = comments.of(project);
    List<RexNode> reduced =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            NodeComment comment = comments.ofWindow(over);
            return windows.reduce(
                (RexOver) super.visitOver(over),
                comment.equals(NodeComment.NONE) ? own.withoutQuotes() : comment);
          }
        }.apply(WindowFunctionRewriter.asWritten(project.getProjects()));
    List<RexNode> fields = windows.add(reduced);
    return comments.add(
        RelNodes.project(windows.plan(), fields, project.getRowType()),
        NodeComment.quoting(own.quotes()));
  }

  RelNode plan() {
    return plan;
  }

  /**
   * Adds the window functions in some expressions to the plan, and returns the expressions
   * rewritten to read the new columns.
   */
  List<RexNode> add(List<RexNode> expressions) {
    List<RexOver> ready = innermost(expressions);
    if (ready.isEmpty()) {
      return expressions;
    }
    RexOver first =
        ready.stream()
            .filter(over -> !PigWindowSpec.of(over).order().isEmpty())
            .findFirst()
            .orElse(ready.get(0));
    PigWindowSpec spec = PigWindowSpec.of(first);
    List<RexOver> step;
    List<RexNode> results;
    if (fitsOver(first)) {
      step =
          ready.stream()
              .filter(over -> fitsOver(over) && shareGrouping(spec, PigWindowSpec.of(over)))
              .toList();
      results = addStep(spec, step);
    } else {
      step =
          ready.stream()
              .filter(
                  over ->
                      !fitsOver(over)
                          && PigWindowSpec.of(over).equals(spec)
                          && decomposesByPeers(over) == decomposesByPeers(first))
              .toList();
      WindowFrameJoinRewriter joins = new WindowFrameJoinRewriter(plan, spec, comments, properties);
      results =
          decomposesByPeers(first)
              ? joins.viaPeerTotals(step, commentFor(step))
              : joins.viaSelfJoin(step, commentFor(step));
      plan = joins.plan();
    }
    return add(
        RexTrees.replacing(part -> step.contains(part) ? results.get(step.indexOf(part)) : null)
            .apply(expressions));
  }

  /** Adds one window function, with its own comment. */
  RexNode add(RexNode function, NodeComment comment) {
    functionComments.put(function, comment);
    return add(List.of(function)).get(0);
  }

  private RexNode reduce(RexOver over, NodeComment comment) {
    try {
      PigWindowSpec spec = PigWindowSpec.of(over);
      if (spec.unit() == PigWindowSpec.Unit.GROUPS
          && !spec.order().isEmpty()
          && properties.isUnique(plan, PlanProperties.columnsAmong(spec.keys()))) {
        spec = spec.inRows(spec.partition(), spec.order());
      }
      WindowFunctionRewriter.Formula formula = WindowFunctionRewriter.reduce(over, spec, builder);
      innermost(List.of(formula.value()))
          .forEach(
              part ->
                  functionComments.merge(
                      part, comment.and(formula.explanation()), NodeComment::and));
      return formula.value();
    } catch (DurocException e) {
      throw e.orAt(comment.span());
    }
  }

  private List<RexNode> addStep(PigWindowSpec spec, List<RexOver> functions) {
    int width = RelNodes.width(plan);
    List<RexNode> columns = new ArrayList<>(RelNodes.fields(plan));
    Function<RexNode, Integer> column =
        value -> {
          if (!columns.contains(value)) {
            columns.add(value);
          }
          return columns.indexOf(value);
        };
    List<RelFieldCollation> order =
        spec.order().stream()
            .filter(
                key -> !spec.partition().contains(key.left) || Util.last(spec.order()).equals(key))
            .map(
                key ->
                    new RelFieldCollation(
                        column.apply(key.left), key.getDirection(), key.getNullDirection()))
            .toList();
    PigWindow.Window window =
        new PigWindow.Window(
            spec.partition().stream().map(column).toList(), order, OptionalInt.empty());
    List<PigWindow.Call> calls = new ArrayList<>();
    for (RexOver over : functions) {
      PigWindowSpec own = PigWindowSpec.of(over);
      RelCollation within =
          over.getAggOperator() instanceof ReducibleAggregate && !own.order().isEmpty()
              ? RelCollations.of(order)
              : RelCollations.EMPTY;
      AggregateCall call =
          AggregateCall.create(
              SqlParserPos.ZERO,
              over.getAggOperator(),
              over.isDistinct(),
              false,
              false,
              List.of(),
              over.getOperands().stream().map(column).toList(),
              -1,
              null,
              within,
              over.getType(),
              null);
      calls.add(
          new PigWindow.Call(
              call, PigWindowSpec.distance(own.first()), PigWindowSpec.distance(own.last())));
    }
    plan =
        comments.add(
            new PigWindow(
                columns.size() == width ? plan : RelNodes.project(plan, columns), window, calls),
            commentFor(functions));
    return Util.skip(RelNodes.fields(plan), columns.size());
  }

  private NodeComment commentFor(List<RexOver> functions) {
    return functions.stream()
        .map(over -> functionComments.getOrDefault(over, NodeComment.NONE))
        .reduce(NodeComment.NONE, NodeComment::and);
  }

  private static List<RexOver> innermost(List<RexNode> expressions) {
    List<RexNode> found =
        RexTrees.find(
            expressions,
            part ->
                part instanceof RexOver over
                    && !RexOver.containsOver(
                        RelNodes.concat(over.getOperands(), PigWindowSpec.of(over).keys()), null));
    return found.stream().map(RexOver.class::cast).toList();
  }

  private static boolean shareGrouping(PigWindowSpec spec, PigWindowSpec other) {
    return spec.partition().equals(other.partition())
        && (spec.order().equals(other.order()) || (other.order().isEmpty() && other.isWhole()));
  }

  private static boolean fitsOver(RexOver over) {
    PigWindowSpec spec = PigWindowSpec.of(over);
    return spec.isWhole()
        || (spec.unit() == PigWindowSpec.Unit.ROWS
            && spec.surroundsCurrentRow()
            && overSupports(over));
  }

  /**
   * Whether the function's value for a frame can be computed from its values for the frame's peer
   * groups.
   */
  private static boolean decomposesByPeers(RexOver over) {
    PigWindowSpec spec = PigWindowSpec.of(over);
    return spec.unit() == PigWindowSpec.Unit.GROUPS
        && spec.surroundsCurrentRow()
        && !spec.order().isEmpty()
        && overSupports(over);
  }

  private static boolean overSupports(RexOver over) {
    boolean comparable =
        SqlTypeUtil.isNumeric(over.getType()) || SqlTypeUtil.isCharacter(over.getType());
    return !over.isDistinct()
        && over.getOperands().size() < 2
        && comparable
        && over.isA(EnumSet.of(SqlKind.COUNT, SqlKind.SUM, SqlKind.AVG, SqlKind.MIN, SqlKind.MAX));
  }
}
