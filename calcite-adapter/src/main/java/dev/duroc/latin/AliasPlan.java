package dev.duroc.latin;

import dev.duroc.latin.lower.OutputPartitionLowering;
import dev.duroc.latin.lower.TypeConversionProjections;
import dev.duroc.latin.plan.BoundRelation;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A Pig relation and its lowered Calcite plan, ready to run.
 *
 * @param plan has one column per field or, if there is no schema, a single column that holds a
 *     schemaless tuple
 */
public record AliasPlan(BoundRelation bound, RelNode plan) {
  public boolean hasSchema() {
    return bound.schema() != null;
  }

  /**
   * The names of the plan's columns. An unnamed field is named after its position, such as {@code
   * $1}.
   */
  public List<String> columnNames() {
    return plan.getRowType().getFieldNames();
  }

  /** The plan as SQL sees it: with SQL types, and each field under its shortest name. */
  public RelNode planForSql() {
    return TypeConversionProjections.toSql(bound, plan);
  }

  /**
   * Whether Pig would write this relation from a reducer ({@code part-r-00000}) rather than a
   * mapper ({@code part-m-00000}).
   */
  public boolean endsInReducer() {
    return bound.reducer() != null;
  }

  /**
   * The number of part files that Pig would write for this relation, given {@code
   * default_parallel}.
   */
  public int partCount(int defaultParallel) {
    return OutputPartitionLowering.count(bound, defaultParallel);
  }

  /**
   * The plan for storing this relation in {@code count} part files. If there are several, the last
   * column is each row's part number.
   */
  public RelNode planInParts(int count) {
    return count == 1 ? plan : OutputPartitionLowering.appendPartNumber(bound, plan, count);
  }
}
