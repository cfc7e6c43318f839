package dev.duroc.optimize;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.Routine;
import dev.duroc.diagnostic.Diagnostic;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * An aggregate function, such as AVG, in terms of others whose partial results combine. The same
 * reduction serves for groups and for windows.
 */
record Reduction(SqlKind kind, RexNode value, RelDataType type, RexBuilder rex) {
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

  /** A function that the engine runs. */
  record Part(SqlAggFunction function, List<RexNode> arguments) {}

  static boolean appliesTo(SqlAggFunction function) {
    return REDUCED.contains(function.getKind());
  }

  List<Part> parts(boolean distinct) {
    return switch (kind) {
      case SUM0 -> List.of(sum(value));
      case AVG -> List.of(sum(value), count(value));
      case SINGLE_VALUE ->
          List.of(new Part(SqlStdOperatorTable.ANY_VALUE, List.of(value)), count());
      default -> moments(distinct);
    };
  }

  private List<Part> moments(boolean distinct) {
    if (distinct) {
      throw Diagnostic.unsupported("DISTINCT in a variance or a standard deviation").toException();
    }
    RelDataTypeFactory types = rex.getTypeFactory();
    RelDataType decimal =
        types.createTypeWithNullability(DurocTypeSystem.unconstrainedDecimal(types), true);
    RexNode exact = EXACTLY.call(rex, decimal, List.of(value));
    return List.of(count(value), sum(exact), sum(SQUARE.call(rex, decimal, List.of(exact))));
  }

  private static Part sum(RexNode argument) {
    return new Part(SqlStdOperatorTable.SUM, List.of(argument));
  }

  private static Part count(RexNode... arguments) {
    return new Part(SqlStdOperatorTable.COUNT, List.of(arguments));
  }

  /** The function's value, given those of its parts. */
  RexNode combine(List<RexNode> parts) {
    return switch (kind) {
      case SUM0 ->
          rex.makeCall(
              type, SqlStdOperatorTable.COALESCE, List.of(parts.get(0), rex.makeZeroLiteral(type)));
      case AVG -> rex.makeCall(type, SqlStdOperatorTable.DIVIDE, parts);
      case SINGLE_VALUE -> ONLY_VALUE.call(rex, type, parts);
      default ->
          SPREAD
              .binding(
                  kind == SqlKind.VAR_SAMP || kind == SqlKind.STDDEV_SAMP,
                  kind == SqlKind.STDDEV_POP || kind == SqlKind.STDDEV_SAMP)
              .call(rex, type, parts);
    };
  }
}
