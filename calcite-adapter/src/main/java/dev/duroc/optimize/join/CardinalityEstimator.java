package dev.duroc.optimize.join;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.SharedPlan;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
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
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Estimates the size of a plan's result, using only the sizes of its input files, or their rows
 * where they record them.
 */
public final class CardinalityEstimator {
  private static final double BYTES_PER_NUMBER = 7;
  private static final double BYTES_PER_STRING = 20;
  private static final double GROUPING_SELECTIVITY = 0.1;
  static final double SEMI_JOIN_SELECTIVITY = 0.3;

  /** What is known of the files of a scan. A number that is not known is 0. */
  public record ScanSize(long bytes, long rows) {
    public static final ScanSize UNKNOWN = new ScanSize(0, 0);
  }

  private final Function<FileScan, ScanSize> sizes;
  private final IdentityHashMap<RelNode, Double> rowCounts = new IdentityHashMap<>();

  public CardinalityEstimator(Function<FileScan, ScanSize> sizes) {
    this.sizes = sizes;
  }

  /** The estimated size of the rows as text, in bytes. */
  public double bytes(RelNode plan) {
    return rows(plan) * rowBytes(plan);
  }

  public double rows(RelNode plan) {
    Double rows = rowCounts.get(plan);
    if (rows == null) {
      rows = estimateRows(plan);
      rowCounts.put(plan, rows);
    }
    return rows;
  }

  /**
   * The row count of a plan ignoring its filters, which bounds the number of distinct values in any
   * of its fields.
   */
  double unfilteredRows(RelNode plan) {
    if (plan instanceof SharedPlan shared) {
      return unfilteredRows(shared.plan());
    } else if (plan instanceof Filter || plan instanceof Project || plan instanceof Join) {
      return plan.getInputs().stream().mapToDouble(this::unfilteredRows).max().orElseThrow();
    }
    return rows(plan);
  }

  private double estimateRows(RelNode plan) {
    if (plan instanceof FileScan scan) {
      ScanSize size = sizes.apply(scan);
      return 1 + (size.rows() > 0 ? size.rows() : size.bytes() / rowBytes(scan));
    } else if (plan instanceof SharedPlan shared) {
      return rows(shared.plan());
    } else if (plan instanceof Values values) {
      return values.getTuples().size();
    } else if (plan instanceof Join join) {
      return joinRows(join);
    }
    double input = Math.max(1, plan.getInputs().stream().mapToDouble(this::rows).sum());
    if (plan instanceof Filter filter) {
      return input * selectivity(filter.getCondition());
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate.getGroupCount() == 0 ? 1 : 1 + input * GROUPING_SELECTIVITY;
    }
    return plan instanceof Sort sort && sort.fetch instanceof RexLiteral count
        ? Math.min(input, requireNonNull(count.getValueAs(Double.class)))
        : input;
  }

  /** Assumes that an equality joins a foreign key to the key of the smaller table. */
  private double joinRows(Join join) {
    double left = rows(join.getLeft());
    double pairs = left * rows(join.getRight());
    double keys = Math.min(unfilteredRows(join.getLeft()), unfilteredRows(join.getRight()));
    double matches = join.getCondition().isAlwaysTrue() ? pairs : pairs / Math.max(1, keys);
    return switch (join.getJoinType()) {
      case INNER -> matches;
      case SEMI, ANTI -> left * SEMI_JOIN_SELECTIVITY;
      case LEFT_MARK -> left;
      default -> Math.max(left, matches);
    };
  }

  /** The estimated fraction of rows that satisfy a predicate. */
  static double selectivity(RexNode predicate) {
    List<RexNode> parts = predicate instanceof RexCall call ? call.getOperands() : List.of();
    return switch (predicate.getKind()) {
      case AND ->
          parts.stream().mapToDouble(CardinalityEstimator::selectivity).reduce(1, (a, b) -> a * b);
      case OR -> Math.min(1, parts.stream().mapToDouble(CardinalityEstimator::selectivity).sum());
      case NOT -> Math.max(0.1, 1 - selectivity(parts.get(0)));
      case EQUALS, IS_NOT_DISTINCT_FROM, IS_NULL -> 0.1;
      case NOT_EQUALS, IS_NOT_NULL -> 0.9;
      case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> 0.45;
      default -> predicate.isAlwaysTrue() ? 1 : 0.2;
    };
  }

  private static double rowBytes(RelNode plan) {
    return rowBytes(plan, ImmutableBitSet.range(RelNodes.width(plan)).asList());
  }

  /** The estimated size of some fields of a row as text, in bytes. */
  public static double rowBytes(RelNode plan, List<Integer> fields) {
    return fields.stream()
        .map(plan.getRowType().getFieldList()::get)
        .map(RelDataTypeField::getType)
        .mapToDouble(
            type ->
                SqlTypeUtil.isNumeric(type)
                    ? BYTES_PER_NUMBER
                    : type.getPrecision() > 0
                        ? Math.min(BYTES_PER_STRING, type.getPrecision()) + 1
                        : BYTES_PER_STRING)
        .sum();
  }
}
