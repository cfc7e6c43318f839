package dev.duroc.optimize;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The plan node for window functions that share a partitioning and an order. It appends one field
 * per function. The output is stably sorted by the partition keys and then the sort keys.
 */
public final class WindowNode extends SingleRel {
  /** A window function over fields of the input. */
  public record Call(
      SqlAggFunction function,
      List<Integer> arguments,
      ValueFilter valueFilter,
      Frame frame,
      RelDataType type) {
    /** Whether this is a ranking function that needs only the preceding rows. */
    public boolean isRank() {
      return switch (function.getKind()) {
        case ROW_NUMBER, RANK, DENSE_RANK -> true;
        default -> false;
      };
    }
  }

  /** Which argument values a function includes. */
  public enum ValueFilter {
    ALL,
    NOT_NULL,
    DISTINCT
  }

  /** The window frame: the rows around the current row that a function reads. */
  public record Frame(Bound first, Bound last, RexWindowExclusion exclusion)
      implements Serializable {}

  /** The lower or upper bound of a frame. */
  public record Bound(Kind kind, long amount) implements Serializable {
    /** How the bound is located. */
    public enum Kind {
      /** The start of the partition. */
      START,
      /** The end of the partition. */
      END,
      /** The row that is {@code amount} rows after the current row. */
      ROWS,
      /**
       * The first or last row of the peer group that is {@code amount} groups after the current
       * row's.
       */
      GROUPS,
      /**
       * The first or last of the rows whose sort key equals the value in field number {@code
       * amount}.
       */
      VALUE
    }
  }

  private final ImmutableList<Integer> partitionKeys;
  private final ImmutableList<RelFieldCollation> order;
  private final ImmutableList<Call> calls;
  private final long rankLimit;

  WindowNode(
      RelNode input,
      List<Integer> partitionKeys,
      List<RelFieldCollation> order,
      List<Call> calls,
      long rankLimit) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.partitionKeys = ImmutableList.copyOf(partitionKeys);
    this.order = ImmutableList.copyOf(order);
    this.calls = ImmutableList.copyOf(calls);
    this.rankLimit = rankLimit;
  }

  public ImmutableList<Integer> partitionKeys() {
    return partitionKeys;
  }

  public ImmutableList<RelFieldCollation> order() {
    return order;
  }

  public ImmutableList<Call> calls() {
    return calls;
  }

  /**
   * The greatest rank that is needed. Rows that rank after it in their partition may be omitted.
   */
  public long rankLimit() {
    return rankLimit;
  }

  WindowNode withRankLimit(long count) {
    return new WindowNode(getInput(), partitionKeys, order, calls, Math.min(rankLimit, count));
  }

  /** The input fields that the functions and their frames read, the sort keys included. */
  public ImmutableBitSet fieldsRead() {
    ImmutableBitSet.Builder fields = ImmutableBitSet.builder();
    order.forEach(key -> fields.set(key.getFieldIndex()));
    for (Call call : calls) {
      fields.addAll(call.arguments());
      Stream.of(call.frame().first(), call.frame().last())
          .filter(bound -> bound.kind() == Bound.Kind.VALUE)
          .forEach(bound -> fields.set((int) bound.amount()));
    }
    return fields.build();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new WindowNode(sole(inputs), partitionKeys, order, calls, rankLimit);
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory.Builder row = getCluster().getTypeFactory().builder();
    row.addAll(getInput().getRowType().getFieldList());
    calls.forEach(call -> row.add(call.function().getName(), call.type()));
    return row.uniquify().build();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("partition", partitionKeys)
        .item("order", order)
        .item("calls", calls)
        .itemIf("rankLimit", rankLimit, rankLimit < Long.MAX_VALUE);
  }
}
