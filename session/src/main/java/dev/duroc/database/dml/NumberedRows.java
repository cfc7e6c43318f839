package dev.duroc.database.dml;

import dev.duroc.algebra.InMemoryScan;
import dev.duroc.value.Tuple;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Rows in memory as a relation, each followed by a number in a hidden column. */
final class NumberedRows {
  private NumberedRows() {}

  static Tuple row(List<@Nullable Object> values, long number) {
    @Nullable Object[] fields = values.toArray(new Object[values.size() + 1]);
    fields[values.size()] = number;
    return new Tuple(fields);
  }

  static RelNode scan(
      RelOptCluster cluster, RelDataType rowType, String numberColumn, List<Tuple> rows) {
    return InMemoryScan.of(
        cluster,
        cluster
            .getTypeFactory()
            .builder()
            .addAll(rowType.getFieldList())
            .add(numberColumn, SqlTypeName.BIGINT)
            .build(),
        rows);
  }
}
