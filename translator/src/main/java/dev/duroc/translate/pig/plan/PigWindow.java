package dev.duroc.translate.pig.plan;

import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlKind;

/**
 * A plan node that adds the window function columns that Pig can compute from one partitioning and
 * one sort order.
 */
public final class PigWindow extends SingleRel {
  /** The value that {@code Over} uses for an unbounded end of a frame. */
  public static final int UNBOUNDED = -1;

  /**
   * A window function call, over a frame of the given numbers of rows before and after the current
   * row.
   */
  public record Call(AggregateCall function, int before, int after) {
    /** Whether this is an aggregate of the whole partition, for which Pig needs no {@code Over}. */
    public boolean isPartitionAggregate() {
      return before == UNBOUNDED
          && after == UNBOUNDED
          && WindowFunctionRewriter.isAggregate(function.getAggregation());
    }

    public SqlKind kind() {
      return function.getAggregation().getKind();
    }
  }

  /**
   * How the rows are partitioned and ordered.
   *
   * @param limit the number of rows to keep from each partition; if present, no call is evaluated
   */
  public record Window(List<Integer> partition, List<RelFieldCollation> order, OptionalInt limit) {}

  private final Window window;
  private final List<Call> calls;

  PigWindow(RelNode input, Window window, List<Call> calls) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.window = window;
    this.calls = calls;
  }

  public Window window() {
    return window;
  }

  public List<Call> calls() {
    return calls;
  }

  PigWindow withLimit(int rows) {
    return new PigWindow(
        input, new Window(window.partition(), window.order(), OptionalInt.of(rows)), calls);
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory.Builder row =
        getCluster().getTypeFactory().builder().addAll(input.getRowType().getFieldList());
    calls.forEach(call -> row.add("$w" + row.getFieldCount(), call.function().getType()));
    return row.uniquify().build();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new PigWindow(sole(inputs), window, calls);
  }
}
