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
 * Adds a field to each row for each of some window functions that share a partitioning and an
 * order. Rows come out sorted by the two, and otherwise in the order they came.
 */
public final class WindowNode extends SingleRel {
  /** A window function over fields of the input. */
  public record Call(
      SqlAggFunction function,
      List<Integer> arguments,
      Taking taking,
      Frame frame,
      RelDataType type) {
    /** Whether the rows before this one are enough to work it out. */
    public boolean isRank() {
      return switch (function.getKind()) {
        case ROW_NUMBER, RANK, DENSE_RANK -> true;
        default -> false;
      };
    }
  }

  /** Which values a function takes in. */
  public enum Taking {
    ALL,
    NOT_NULL,
    DISTINCT
  }

  /** The rows round each row that a function reads. */
  public record Frame(Bound first, Bound last, RexWindowExclusion exclusion)
      implements Serializable {}

  /** One end of a frame. */
  public record Bound(Kind kind, long amount) implements Serializable {
    /** How the end is found. */
    public enum Kind {
      /** The start of the partition. */
      START,
      /** The end of the partition. */
      END,
      /** The row {@code amount} after this one. */
      ROWS,
      /** That end of the group of tied rows {@code amount} groups after this one. */
      GROUPS,
      /** That end of the rows whose sort key has the value in the field {@code amount}. */
      VALUE
    }
  }

  private final ImmutableList<Integer> partitionKeys;
  private final ImmutableList<RelFieldCollation> order;
  private final ImmutableList<Call> calls;
  private final long places;

  WindowNode(
      RelNode input,
      List<Integer> partitionKeys,
      List<RelFieldCollation> order,
      List<Call> calls,
      long places) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.partitionKeys = ImmutableList.copyOf(partitionKeys);
    this.order = ImmutableList.copyOf(order);
    this.calls = ImmutableList.copyOf(calls);
    this.places = places;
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

  /** Rows that rank below this in their partition may be left out. */
  public long places() {
    return places;
  }

  WindowNode withPlaces(long count) {
    return new WindowNode(getInput(), partitionKeys, order, calls, Math.min(places, count));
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
    return new WindowNode(sole(inputs), partitionKeys, order, calls, places);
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
        .itemIf("places", places, places < Long.MAX_VALUE);
  }
}
