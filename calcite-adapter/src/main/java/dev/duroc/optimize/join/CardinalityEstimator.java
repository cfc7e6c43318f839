package dev.duroc.optimize.join;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.SharedPlan;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Guesses how large a plan's result is, from the sizes of its files alone. */
public final class CardinalityEstimator {
  private static final double BYTES_PER_NUMBER = 7;
  private static final double BYTES_PER_TEXT = 20;
  private static final double GROUPING_KEEPS = 0.1;
  static final double LOOK_UP_KEEPS = 0.3;

  private final ToLongFunction<FileScan> fileBytes;
  private final IdentityHashMap<RelNode, Double> known = new IdentityHashMap<>();

  public CardinalityEstimator(ToLongFunction<FileScan> fileBytes) {
    this.fileBytes = fileBytes;
  }

  /** Roughly the size of the rows as text. */
  public double bytes(RelNode plan) {
    return rows(plan) * rowBytes(plan);
  }

  public double rows(RelNode plan) {
    Double rows = known.get(plan);
    if (rows == null) {
      rows = guess(plan);
      known.put(plan, rows);
    }
    return rows;
  }

  /** The rows of a plan but for its filters: the most values that a field of it can have. */
  double unfilteredRows(RelNode plan) {
    if (plan instanceof SharedPlan shared) {
      return unfilteredRows(shared.plan());
    } else if (plan instanceof Filter || plan instanceof Project || plan instanceof Join) {
      return plan.getInputs().stream().mapToDouble(this::unfilteredRows).max().orElseThrow();
    }
    return rows(plan);
  }

  private double guess(RelNode plan) {
    if (plan instanceof FileScan scan) {
      return 1 + (double) fileBytes.applyAsLong(scan) / rowBytes(scan);
    } else if (plan instanceof SharedPlan shared) {
      return rows(shared.plan());
    } else if (plan instanceof Values values) {
      return values.getTuples().size();
    } else if (plan instanceof Join join) {
      return joined(join);
    }
    double input = Math.max(1, plan.getInputs().stream().mapToDouble(this::rows).sum());
    if (plan instanceof Filter filter) {
      return input * kept(filter.getCondition());
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate.getGroupCount() == 0 ? 1 : 1 + input * GROUPING_KEEPS;
    }
    return plan instanceof Sort sort && sort.fetch instanceof RexLiteral count
        ? Math.min(input, requireNonNull(count.getValueAs(Double.class)))
        : input;
  }

  /** An equality is taken to lead from a foreign key to the key of the smaller table. */
  private double joined(Join join) {
    double left = rows(join.getLeft());
    double pairs = left * rows(join.getRight());
    double keys = Math.min(unfilteredRows(join.getLeft()), unfilteredRows(join.getRight()));
    double matches = join.getCondition().isAlwaysTrue() ? pairs : pairs / Math.max(1, keys);
    return switch (join.getJoinType()) {
      case INNER -> matches;
      case SEMI, ANTI -> left * LOOK_UP_KEEPS;
      case LEFT_MARK -> left;
      default -> Math.max(left, matches);
    };
  }

  /** The share of rows that pass a test. */
  static double kept(RexNode test) {
    List<RexNode> parts = test instanceof RexCall call ? call.getOperands() : List.of();
    return switch (test.getKind()) {
      case AND -> parts.stream().mapToDouble(CardinalityEstimator::kept).reduce(1, (a, b) -> a * b);
      case OR -> Math.min(1, parts.stream().mapToDouble(CardinalityEstimator::kept).sum());
      case NOT -> Math.max(0.1, 1 - kept(parts.get(0)));
      case EQUALS, IS_NOT_DISTINCT_FROM, IS_NULL -> 0.1;
      case NOT_EQUALS, IS_NOT_NULL -> 0.9;
      case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> 0.45;
      default -> test.isAlwaysTrue() ? 1 : 0.2;
    };
  }

  private static double rowBytes(RelNode plan) {
    return plan.getRowType().getFieldList().stream()
        .map(RelDataTypeField::getType)
        .mapToDouble(
            type ->
                SqlTypeUtil.isNumeric(type)
                    ? BYTES_PER_NUMBER
                    : type.getPrecision() > 0
                        ? Math.min(BYTES_PER_TEXT, type.getPrecision()) + 1
                        : BYTES_PER_TEXT)
        .sum();
  }
}
