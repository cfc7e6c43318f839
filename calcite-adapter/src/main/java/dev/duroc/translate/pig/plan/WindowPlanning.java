package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.Algebra;
import dev.duroc.algebra.Plans;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sql.function.aggregate.NamedAggregate;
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

/** A plan to which window functions are added as columns, a window at a time. */
final class WindowPlanning {
  private final Captions captions;
  private final Facts facts;
  private final RelBuilder builder;
  private final Map<RexNode, Caption> origins = new HashMap<>();
  private RelNode plan;

  WindowPlanning(RelNode plan, Captions captions, Facts facts) {
    this.plan = plan;
    this.captions = captions;
    this.facts = facts;
    this.builder = Algebra.newBuilder(plan.getCluster());
  }

  static RelNode reduce(Project project, Captions captions, Facts facts) {
    WindowPlanning windows = new WindowPlanning(project.getInput(), captions, facts);
    Caption own = captions.of(project);
    List<RexNode> reduced =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            Caption caption = captions.ofWindow(over);
            return windows.reduce(
                (RexOver) super.visitOver(over),
                caption.equals(Caption.NONE) ? own.withoutQuotes() : caption);
          }
        }.apply(WindowFunctions.asWritten(project.getProjects()));
    List<RexNode> fields = windows.add(reduced);
    return captions.add(
        Plans.project(windows.plan(), fields, project.getRowType()), Caption.quoting(own.quotes()));
  }

  RelNode plan() {
    return plan;
  }

  /** Adds the window functions of some expressions to the plan, and gives what is left of those. */
  List<RexNode> add(List<RexNode> expressions) {
    List<RexOver> ready = innermost(expressions);
    if (ready.isEmpty()) {
      return expressions;
    }
    RexOver first =
        ready.stream()
            .filter(over -> !Frame.of(over).order().isEmpty())
            .findFirst()
            .orElse(ready.get(0));
    Frame frame = Frame.of(first);
    List<RexOver> step;
    List<RexNode> results;
    if (fitsOver(first)) {
      step =
          ready.stream()
              .filter(over -> fitsOver(over) && shareGrouping(frame, Frame.of(over)))
              .toList();
      results = addStep(frame, step);
    } else {
      step =
          ready.stream()
              .filter(
                  over ->
                      !fitsOver(over)
                          && Frame.of(over).equals(frame)
                          && addsUp(over) == addsUp(first))
              .toList();
      FrameJoins joins = new FrameJoins(plan, frame, captions, facts);
      results =
          addsUp(first) ? joins.byTotals(step, caption(step)) : joins.byPairs(step, caption(step));
      plan = joins.plan();
    }
    return add(
        RexTrees.replacing(part -> step.contains(part) ? results.get(step.indexOf(part)) : null)
            .apply(expressions));
  }

  /** Adds one function, with a caption of its own. */
  RexNode add(RexNode function, Caption caption) {
    origins.put(function, caption);
    return add(List.of(function)).get(0);
  }

  private RexNode reduce(RexOver over, Caption caption) {
    try {
      Frame frame = Frame.of(over);
      if (frame.unit() == Frame.Unit.GROUPS
          && !frame.order().isEmpty()
          && facts.isUnique(plan, Facts.columnsAmong(frame.keys()))) {
        frame = frame.inRows(frame.partition(), frame.order());
      }
      WindowFunctions.Formula formula = WindowFunctions.reduce(over, frame, builder);
      innermost(List.of(formula.value()))
          .forEach(part -> origins.merge(part, caption.and(formula.method()), Caption::and));
      return formula.value();
    } catch (DurocException e) {
      throw e.orAt(caption.span());
    }
  }

  private List<RexNode> addStep(Frame frame, List<RexOver> functions) {
    int width = Plans.width(plan);
    List<RexNode> columns = new ArrayList<>(Plans.fields(plan));
    Function<RexNode, Integer> column =
        value -> {
          if (!columns.contains(value)) {
            columns.add(value);
          }
          return columns.indexOf(value);
        };
    List<RelFieldCollation> order =
        frame.order().stream()
            .filter(
                key ->
                    !frame.partition().contains(key.left) || Util.last(frame.order()).equals(key))
            .map(
                key ->
                    new RelFieldCollation(
                        column.apply(key.left), key.getDirection(), key.getNullDirection()))
            .toList();
    Windowing.Window window =
        new Windowing.Window(
            frame.partition().stream().map(column).toList(), order, OptionalInt.empty());
    List<Windowing.Call> calls = new ArrayList<>();
    for (RexOver over : functions) {
      Frame own = Frame.of(over);
      RelCollation within =
          over.getAggOperator() instanceof NamedAggregate && !own.order().isEmpty()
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
      calls.add(new Windowing.Call(call, Frame.distance(own.first()), Frame.distance(own.last())));
    }
    plan =
        captions.add(
            new Windowing(
                columns.size() == width ? plan : Plans.project(plan, columns), window, calls),
            caption(functions));
    return Util.skip(Plans.fields(plan), columns.size());
  }

  private Caption caption(List<RexOver> functions) {
    return functions.stream()
        .map(over -> origins.getOrDefault(over, Caption.NONE))
        .reduce(Caption.NONE, Caption::and);
  }

  private static List<RexOver> innermost(List<RexNode> expressions) {
    List<RexNode> found =
        RexTrees.find(
            expressions,
            part ->
                part instanceof RexOver over
                    && !RexOver.containsOver(
                        Plans.concat(over.getOperands(), Frame.of(over).keys()), null));
    return found.stream().map(RexOver.class::cast).toList();
  }

  private static boolean shareGrouping(Frame frame, Frame other) {
    return frame.partition().equals(other.partition())
        && (frame.order().equals(other.order()) || (other.order().isEmpty() && other.isWhole()));
  }

  private static boolean fitsOver(RexOver over) {
    Frame frame = Frame.of(over);
    return frame.isWhole()
        || (frame.unit() == Frame.Unit.ROWS && frame.surroundsRow() && overHas(over));
  }

  /** Whether the function's value for a frame follows from those for its groups of ties. */
  private static boolean addsUp(RexOver over) {
    Frame frame = Frame.of(over);
    return frame.unit() == Frame.Unit.GROUPS
        && frame.surroundsRow()
        && !frame.order().isEmpty()
        && overHas(over);
  }

  private static boolean overHas(RexOver over) {
    boolean comparable =
        SqlTypeUtil.isNumeric(over.getType()) || SqlTypeUtil.isCharacter(over.getType());
    return !over.isDistinct()
        && over.getOperands().size() < 2
        && comparable
        && over.isA(EnumSet.of(SqlKind.COUNT, SqlKind.SUM, SqlKind.AVG, SqlKind.MIN, SqlKind.MAX));
  }
}
