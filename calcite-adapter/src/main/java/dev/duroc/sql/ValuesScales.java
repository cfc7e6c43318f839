package dev.duroc.sql;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.DurocTypeSystem;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNumericLiteral;

/**
 * Restores the written scale of the numbers in a VALUES list. Calcite pads each to the scale of its
 * column, which for the unconstrained DECIMAL is only nominal.
 */
final class ValuesScales {
  private ValuesScales() {}

  static RelNode restore(SqlCall written, RelNode converted) {
    if (!(converted instanceof LogicalValues values)
        || RelOptUtil.getFieldTypeList(values.getRowType()).stream()
            .noneMatch(DurocTypeSystem::isUnconstrained)) {
      return converted;
    }
    RexBuilder rex = values.getCluster().getRexBuilder();
    ImmutableList.Builder<ImmutableList<RexLiteral>> tuples = ImmutableList.builder();
    for (int row = 0; row < written.operandCount(); row++) {
      List<RexLiteral> cells = new ArrayList<>(values.getTuples().get(row));
      for (int column = 0; column < cells.size(); column++) {
        if (DurocTypeSystem.isUnconstrained(cells.get(column).getType())
            && written.<SqlCall>operand(row).operand(column) instanceof SqlNumericLiteral number) {
          cells.set(column, rex.makeExactLiteral(number.getValueAs(BigDecimal.class)));
        }
      }
      tuples.add(ImmutableList.copyOf(cells));
    }
    return LogicalValues.create(values.getCluster(), values.getRowType(), tuples.build());
  }
}
