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

/** Adds the columns that Pig can work out from one grouping of the rows and one order within it. */
public final class PigWindow extends SingleRel {
  /** As {@code Over} says that a frame has no bound. */
  public static final int UNBOUNDED = -1;

  /** A function over a frame of so many rows before and after each. */
  public record Call(AggregateCall function, int before, int after) {
    /** Whether it is an aggregate of the whole partition, for which Pig needs no {@code Over}. */
    public boolean isOfPartition() {
      return before == UNBOUNDED
          && after == UNBOUNDED
          && WindowFunctionRewriter.isAggregate(function.getAggregation());
    }

    public SqlKind kind() {
      return function.getAggregation().getKind();
    }
  }

  /**
   * How the rows are arranged.
   *
   * @param limit how many rows of each partition to keep, in which case no call is worked out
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

  PigWindow keeping(int rows) {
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
