package dev.duroc.optimize;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.InternalOperators;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.date.DateArithmetic;
import dev.duroc.value.Interval;
import dev.duroc.value.ValueComparator;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;

/**
 * Moves the window functions that share a partitioning and an order out of a projection, into a
 * {@link WindowNode}.
 *
 * <pre>{@code
 * Project(RANK() OVER (ORDER BY a + b) * 2)   =>   Project(rank * 2)
 *                                                    WindowNode(order=[sum], rank=RANK())
 *                                                      Project(a, b, sum=a + b)
 * }</pre>
 */
final class ProjectToWindowRule extends DurocRule {
  ProjectToWindowRule() {
    super(project -> project.operand(Project.class).predicate(Project::containsOver).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Project project = call.rel(0);
    RelBuilder builder = call.builder().push(project.getInput());
    List<RexOver> functions = firstWindow(project);
    RexWindow window = functions.get(0).getWindow();
    Inputs inputs = new Inputs(new ArrayList<>(builder.fields()), builder.getRexBuilder());
    List<Integer> partitionKeys = window.partitionKeys.stream().map(inputs::field).toList();
    List<RelFieldCollation> order =
        window.orderKeys.stream()
            .filter(key -> !marksGroups(key))
            .map(
                key ->
                    new RelFieldCollation(
                        inputs.field(key.left), key.getDirection(), key.getNullDirection()))
            .toList();
    List<WindowNode.Call> calls = functions.stream().map(inputs::call).toList();
    RelNode windowed =
        new WindowNode(
            builder.project(inputs.fields()).build(), partitionKeys, order, calls, Long.MAX_VALUE);
    RexShuttle results =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            return functions.contains(over)
                ? new RexInputRef(inputs.fields().size() + functions.indexOf(over), over.getType())
                : over;
          }
        };
    replace(call, builder.push(windowed).project(results.visitList(project.getProjects())));
  }

  private static boolean marksGroups(RexFieldCollation key) {
    return RexUtil.isCallTo(key.left, InternalOperators.GROUPS);
  }

  private static List<RexOver> firstWindow(Project project) {
    Set<RexOver> all = new LinkedHashSet<>();
    project.accept(
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            all.add(over);
            return over;
          }
        });
    RexWindow first = all.iterator().next().getWindow();
    return all.stream()
        .filter(over -> over.getWindow().partitionKeys.equals(first.partitionKeys))
        .filter(over -> over.getWindow().orderKeys.equals(first.orderKeys))
        .toList();
  }

  /** The window's input fields, to which the expressions that it needs are appended. */
  private record Inputs(List<RexNode> fields, RexBuilder rex) {
    int field(RexNode value) {
      if (!fields.contains(value)) {
        fields.add(value);
      }
      return fields.indexOf(value);
    }

    WindowNode.Call call(RexOver over) {
      RexWindow window = over.getWindow();
      WindowNode.Frame frame =
          new WindowNode.Frame(
              bound(window, window.getLowerBound(), /* start= */ true),
              bound(window, window.getUpperBound(), /* start= */ false),
              window.getExclude());
      List<RexNode> arguments = new ArrayList<>(over.getOperands());
      // The argument of SUM, and the value and default of LAG or LEAD with a default, must have the
      // result type.
      boolean hasDefault = over.isA(EnumSet.of(SqlKind.LAG, SqlKind.LEAD)) && arguments.size() == 3;
      if (over.getKind() == SqlKind.SUM || hasDefault) {
        arguments.set(0, rex.makeAbstractCast(over.getType(), arguments.get(0), false));
      }
      if (hasDefault) {
        arguments.set(2, rex.makeAbstractCast(over.getType(), arguments.get(2), false));
      }
      return new WindowNode.Call(
          over.getAggOperator(),
          arguments.stream().map(this::field).toList(),
          over.isDistinct()
              ? WindowNode.ValueFilter.DISTINCT
              : over.ignoreNulls() ? WindowNode.ValueFilter.NOT_NULL : WindowNode.ValueFilter.ALL,
          frame,
          over.getType());
    }

    private WindowNode.Bound bound(RexWindow window, RexWindowBound bound, boolean start) {
      RexNode offset = bound.getOffset();
      if (bound.isUnbounded()) {
        return new WindowNode.Bound(
            bound.isPreceding() ? WindowNode.Bound.Kind.START : WindowNode.Bound.Kind.END, 0);
      }
      boolean groups = window.orderKeys.stream().anyMatch(ProjectToWindowRule::marksGroups);
      WindowNode.Bound.Kind counted =
          window.isRows() && !groups ? WindowNode.Bound.Kind.ROWS : WindowNode.Bound.Kind.GROUPS;
      if (offset == null) {
        return new WindowNode.Bound(counted, 0);
      } else if (window.isRows()) {
        long count = Math.min(Integer.MAX_VALUE, count(offset));
        return new WindowNode.Bound(counted, bound.isPreceding() ? -count : count);
      }
      Object size = SqlCasts.constant(offset);
      if (size instanceof Interval interval
          ? ValueComparator.compare(interval, Interval.ZERO) < 0
          : size instanceof Number number && !(number.doubleValue() >= 0)) {
        throw OptimizerFunctions.negativeFrame();
      }
      RexFieldCollation key = window.orderKeys.get(0);
      boolean lower = bound.isPreceding() != key.getDirection().isDescending();
      RexNode value =
          SqlTypeUtil.isApproximateNumeric(key.left.getType())
                  && size instanceof Number number
                  && Double.isInfinite(number.doubleValue())
              ? JavaMethodOperator.of("FRAME_BOUND", OptimizerFunctions.class, "infiniteFrameBound")
                  .binding(lower, start != key.getDirection().isDescending())
                  .call(rex, key.left.getType(), List.of(key.left))
              : shift(key.left, offset, lower);
      boolean integers =
          SqlTypeUtil.isIntType(key.left.getType()) && SqlTypeUtil.isIntType(offset.getType());
      if (!integers && PhysicalType.of(value.getType()) != PhysicalType.of(key.left.getType())) {
        throw Diagnostic.unsupported(
                "a RANGE frame whose offset has a different type from its sort key")
            .toException();
      }
      return new WindowNode.Bound(WindowNode.Bound.Kind.VALUE, field(value));
    }

    private static long count(RexNode size) {
      if (SqlCasts.constant(size) instanceof Number count && count.longValue() >= 0) {
        return count.longValue();
      }
      throw Diagnostic.unsupported("anything but an integer as the size of a window's frame")
          .toException();
    }

    private RexNode shift(RexNode key, RexNode offset, boolean lower) {
      SqlOperator operator = lower ? SqlStdOperatorTable.MINUS : SqlStdOperatorTable.PLUS;
      if (key.getType().getSqlTypeName() == SqlTypeName.TIME
          && SqlTypeUtil.isInterval(offset.getType())) {
        return JavaMethodOperator.of(operator.getName(), DateArithmetic.class, "frameBound")
            .binding(lower)
            .call(rex, key.getType(), List.of(key, offset));
      } else if (SqlTypeUtil.isDatetime(key.getType())) {
        return rex.makeCall(key.getType(), operator, List.of(key, offset));
      }
      if (SqlTypeUtil.isIntType(key.getType()) && SqlTypeUtil.isIntType(offset.getType())) {
        RelDataTypeFactory types = rex.getTypeFactory();
        return JavaMethodOperator.of("FRAME_BOUND", OptimizerFunctions.class, "frameBound")
            .binding(lower)
            .call(
                rex,
                types.createTypeWithNullability(DurocTypeSystem.unconstrainedDecimal(types), true),
                List.of(key, offset));
      }
      return rex.makeCall(operator, key, offset);
    }
  }
}
