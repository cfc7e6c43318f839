package dev.duroc.latin;

import dev.duroc.latin.lower.OutputPartitionLowering;
import dev.duroc.latin.lower.TypeConversionProjections;
import dev.duroc.latin.plan.BoundRelation;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A relation that is ready to run.
 *
 * @param plan has a column for each field, or with no schema one column: an open tuple
 */
public record AliasPlan(BoundRelation bound, RelNode plan) {
  public boolean hasSchema() {
    return bound.schema() != null;
  }

  /** The names of the plan's columns. A field without a name goes by its position: {@code $1}. */
  public List<String> columnNames() {
    return plan.getRowType().getFieldNames();
  }

  /** The plan as SQL sees it: with SQL's types, and each field under its shortest name. */
  public RelNode planForSql() {
    return TypeConversionProjections.toSql(bound, plan);
  }

  /**
   * Whether Pig would call the file that it stores {@code part-r-00000}, not {@code part-m-00000}.
   */
  public boolean endsInReducer() {
    return bound.reducer() != null;
  }

  /** How many part files Pig would store it in, if {@code default_parallel} is as given. */
  public int partCount(int defaultParallel) {
    return OutputPartitionLowering.count(bound, defaultParallel);
  }

  /**
   * The plan to store in {@code count} parts. If there are several, each row ends with its part.
   */
  public RelNode planInParts(int count) {
    return count == 1 ? plan : OutputPartitionLowering.number(bound, plan, count);
  }
}
