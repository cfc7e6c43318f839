package dev.duroc.optimize;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.Plans;
import dev.duroc.algebra.Representation;
import dev.duroc.algebra.Routine;
import dev.duroc.optimize.subquery.Scalars;
import dev.duroc.sql.function.aggregate.ListFunction;
import dev.duroc.sql.function.aggregate.NamedAggregate;
import dev.duroc.sql.function.aggregate.Regression;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelFieldCollation;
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
 *
 * @param value the function's value, given those of its parts
 */
record Reduction(List<Part> parts, Function<List<RexNode>, RexNode> value) {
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
  private static final Routine PRODUCT = Routine.of("PRODUCT", Rewrites.class, "product");
  private static final Routine SPREAD = Routine.of("SPREAD", Rewrites.class, "spread");
  private static final Routine REGRESSION = Routine.of("REGRESSION", Regression.class, "of");

  /**
   * A function that the engine runs. It takes in its first argument, of the rows in which none is
   * null; with {@code distinct}, once for each combination of them all.
   */
  record Part(SqlAggFunction function, List<RexNode> arguments, boolean distinct) {}

  /**
   * A call to be reduced.
   *
   * @param order the keys of WITHIN GROUP
   */
  record Call(
      SqlAggFunction function,
      List<RexNode> arguments,
      boolean distinct,
      List<RexNode> keys,
      List<RelFieldCollation> order,
      RelDataType type,
      RexBuilder rex) {
    Reduction reduce() {
      if (function instanceof NamedAggregate named) {
        return named.definition() instanceof ListFunction list
            ? listed(list)
            : regression((Regression) named.definition());
      }
      RexNode value = arguments.get(0);
      return switch (function.getKind()) {
        case SUM0 ->
            new Reduction(
                List.of(sum(value)),
                parts ->
                    rex.makeCall(
                        type,
                        SqlStdOperatorTable.COALESCE,
                        List.of(parts.get(0), rex.makeZeroLiteral(type))));
        case AVG ->
            new Reduction(
                List.of(sum(value), count()),
                parts -> rex.makeCall(type, SqlStdOperatorTable.DIVIDE, parts));
        case SINGLE_VALUE ->
            new Reduction(
                List.of(
                    new Part(SqlStdOperatorTable.ANY_VALUE, arguments, false),
                    new Part(SqlStdOperatorTable.COUNT, List.of(), false)),
                parts -> Scalars.ONLY_VALUE.call(rex, type, parts));
        default -> spread(exactly(value), function.getKind());
      };
    }

    private Reduction listed(ListFunction list) {
      Listing listing =
          new Listing(
              list,
              distinct,
              order.stream().map(Listing.Direction::of).collect(toImmutableList()),
              Representation.of(type));
      Part bag =
          new Part(
              Listing.CONCATENATE_BAGS,
              List.of(Listing.entryOf(Plans.concat(arguments, keys), rex)),
              false);
      return new Reduction(List.of(bag), parts -> listing.resultOf(parts.get(0), type, rex));
    }

    private Reduction spread(RexNode x, SqlKind kind) {
      Routine spread =
          SPREAD.binding(
              kind == SqlKind.VAR_SAMP || kind == SqlKind.STDDEV_SAMP,
              kind == SqlKind.STDDEV_POP || kind == SqlKind.STDDEV_SAMP);
      return new Reduction(
          List.of(count(), sum(x), sum(product(x, x))), parts -> spread.call(rex, type, parts));
    }

    private Reduction regression(Regression statistic) {
      RexNode y = exactly(arguments.get(0));
      RexNode x = exactly(arguments.get(1));
      return new Reduction(
          List.of(
              count(), sum(y), sum(x), sum(product(y, y)), sum(product(x, x)), sum(product(x, y))),
          parts -> REGRESSION.binding(statistic).call(rex, type, parts));
    }

    private RexNode exactly(RexNode number) {
      RelDataTypeFactory types = rex.getTypeFactory();
      return EXACTLY.call(
          rex,
          types.createTypeWithNullability(DurocTypeSystem.unconstrainedDecimal(types), true),
          List.of(number));
    }

    private RexNode product(RexNode one, RexNode other) {
      return PRODUCT.call(rex, one.getType(), List.of(one, other));
    }

    /** Adds a term up over the rows that the call takes in. */
    private Part sum(RexNode term) {
      boolean alone = arguments.size() == 1 && (!distinct || term.equals(arguments.get(0)));
      return new Part(
          SqlStdOperatorTable.SUM,
          alone ? List.of(term) : Plans.concat(List.of(term), arguments),
          distinct);
    }

    private Part count() {
      return new Part(SqlStdOperatorTable.COUNT, arguments, distinct);
    }
  }

  static boolean appliesTo(SqlAggFunction function) {
    return function instanceof NamedAggregate || REDUCED.contains(function.getKind());
  }
}
