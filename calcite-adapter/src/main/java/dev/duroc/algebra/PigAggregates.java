package dev.duroc.algebra;

import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;

/** Pig's aggregate functions that have no equivalent in SQL. */
public final class PigAggregates {
  /** The sum of integers as a long. It wraps around on overflow, where SQL's SUM fails. */
  public static final SqlAggFunction WRAPPING_SUM =
      new SqlAggFunction(
          "WRAPPING_SUM",
          null,
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.BIGINT_FORCE_NULLABLE,
          null,
          OperandTypes.NUMERIC,
          SqlFunctionCategory.NUMERIC,
          false,
          false,
          Optionality.FORBIDDEN) {};

  private PigAggregates() {}
}
