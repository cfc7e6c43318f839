package dev.duroc.algebra;

import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Optionality;

/** Pig's aggregate functions that have no equivalent in SQL. */
public final class PigAggregates {
  /**
   * The sum of integers as a long, or of doubles. On overflow, where SQL's SUM fails, a long wraps
   * around and a double becomes infinite.
   */
  public static final SqlAggFunction UNCHECKED_SUM =
      new SqlAggFunction(
          "UNCHECKED_SUM",
          null,
          SqlKind.OTHER_FUNCTION,
          call ->
              (SqlTypeUtil.isApproximateNumeric(call.getOperandType(0))
                      ? ReturnTypes.ARG0_FORCE_NULLABLE
                      : ReturnTypes.BIGINT_FORCE_NULLABLE)
                  .inferReturnType(call),
          null,
          OperandTypes.NUMERIC,
          SqlFunctionCategory.NUMERIC,
          false,
          false,
          Optionality.FORBIDDEN) {};

  private PigAggregates() {}
}
