package dev.duroc.optimize;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.duroc.algebra.Routine;
import dev.duroc.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;

/**
 * Writes averages, variances and the like in terms of functions whose partial results combine.
 *
 * <pre>{@code
 * Aggregate(AVG(x))   =>   Project(total / count)
 *                            Aggregate(total=SUM(x), count=COUNT(x))
 * }</pre>
 */
final class ReduceAggregatesRule extends DurocRule {
  private static final ImmutableSet<SqlKind> REDUCED =
      Sets.immutableEnumSet(
          SqlKind.AVG,
          SqlKind.SUM0,
          SqlKind.SINGLE_VALUE,
          SqlKind.VAR_POP,
          SqlKind.VAR_SAMP,
          SqlKind.STDDEV_POP,
          SqlKind.STDDEV_SAMP);

  private static final Routine EXACTLY = Routine.of("EXACTLY", Rewrites.class, "exactly");
  private static final Routine SQUARE = Routine.of("SQUARE", Rewrites.class, "square");
  private static final Routine SPREAD = Routine.of("SPREAD", Rewrites.class, "spread");
  private static final Routine ONLY_VALUE =
      Routine.of("ONLY_VALUE", Rewrites.class, "onlyValue").acceptingNulls();

  ReduceAggregatesRule() {
    super(
        aggregate ->
            aggregate
                .operand(Aggregate.class)
                .predicate(
                    a -> a.getAggCallList().stream().anyMatch(c -> REDUCED.contains(kind(c))))
                .anyInputs());
  }

  private static SqlKind kind(AggregateCall call) {
    return call.getAggregation().getKind();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Aggregate aggregate = call.rel(0);
    RelBuilder builder = call.builder().push(aggregate.getInput());
    List<List<RelBuilder.AggCall>> parts =
        aggregate.getAggCallList().stream().map(function -> parts(function, builder)).toList();
    builder.aggregate(builder.groupKey(aggregate.getGroupSet()), Iterables.concat(parts));

    int next = aggregate.getGroupCount();
    List<RexNode> fields = new ArrayList<>(builder.fields().subList(0, next));
    for (int i = 0; i < parts.size(); i++) {
      List<RexNode> results = builder.fields().subList(next, next + parts.get(i).size());
      fields.add(combine(aggregate.getAggCallList().get(i), results, builder.getRexBuilder()));
      next += results.size();
    }
    replace(call, builder.project(fields));
  }

  private static List<RelBuilder.AggCall> parts(AggregateCall function, RelBuilder builder) {
    if (!REDUCED.contains(kind(function))) {
      return List.of(builder.aggregateCall(function));
    }
    RexNode value = builder.field(function.getArgList().get(0));
    List<RelBuilder.AggCall> parts =
        switch (kind(function)) {
          case SUM0 -> List.of(builder.sum(value));
          case AVG -> List.of(builder.sum(value), builder.count(value));
          case SINGLE_VALUE ->
              List.of(builder.aggregateCall(SqlStdOperatorTable.ANY_VALUE, value), builder.count());
          default -> momentsOf(value, function.isDistinct(), builder);
        };
    RexNode filter = function.hasFilter() ? builder.field(function.filterArg) : null;
    return parts.stream().map(part -> part.distinct(function.isDistinct()).filter(filter)).toList();
  }

  private static List<RelBuilder.AggCall> momentsOf(
      RexNode value, boolean distinct, RelBuilder builder) {
    if (distinct) {
      throw Diagnostic.unsupported("DISTINCT in a variance or a standard deviation").toException();
    }
    RelDataTypeFactory types = builder.getTypeFactory();
    RelDataType decimal =
        types.createTypeWithNullability(types.createSqlType(SqlTypeName.DECIMAL), true);
    RexNode exact = EXACTLY.call(builder.getRexBuilder(), decimal, List.of(value));
    RexNode square = SQUARE.call(builder.getRexBuilder(), decimal, List.of(exact));
    return List.of(builder.count(value), builder.sum(exact), builder.sum(square));
  }

  private static RexNode combine(AggregateCall function, List<RexNode> parts, RexBuilder rex) {
    RelDataType type = function.getType();
    SqlKind kind = kind(function);
    return switch (kind) {
      case SUM0 ->
          rex.makeCall(
              type, SqlStdOperatorTable.COALESCE, List.of(parts.get(0), rex.makeZeroLiteral(type)));
      case AVG -> rex.makeCall(type, SqlStdOperatorTable.DIVIDE, parts);
      case SINGLE_VALUE -> ONLY_VALUE.call(rex, type, parts);
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
          SPREAD
              .binding(
                  kind == SqlKind.VAR_SAMP || kind == SqlKind.STDDEV_SAMP,
                  kind == SqlKind.STDDEV_POP || kind == SqlKind.STDDEV_SAMP)
              .call(rex, type, parts);
      default -> parts.get(0);
    };
  }
}
