package dev.duroc.sql.function.aggregate;

import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The statistical aggregates of two columns, {@code (y, x)}, computed from exact sums. */
public enum RegressionAggregates implements ReducibleAggregate.Definition {
  CORR("The correlation.", "1"),
  COVAR_POP("The covariance of a population.", "1.3333333333333333"),
  COVAR_SAMP("The covariance of a sample.", "2"),
  REGR_AVGX("The mean of x in the rows that have both values.", "2"),
  REGR_AVGY("The mean of y in the rows that have both values.", "5"),
  REGR_INTERCEPT("The y-intercept of the least-squares line.", "1"),
  REGR_R2("The square of the correlation.", "1"),
  REGR_SLOPE("The slope of the least-squares line.", "2"),
  REGR_SXX("The sum of the squares of x's deviations from its mean.", "2"),
  REGR_SXY("The sum of the products of the deviations from the means.", "4"),
  REGR_SYY("The sum of the squares of y's deviations from its mean.", "8");

  private final String description;
  private final String result;

  /**
   * {@code result} is the function's value on the example table of {@link
   * FunctionCategory#STATISTICS}.
   */
  RegressionAggregates(String description, String result) {
    this.description = description;
    this.result = result;
  }

  @Override
  public FunctionDoc doc() {
    String call = name() + "(y, x)";
    return FunctionDoc.help(call, description, call, result);
  }

  @Override
  public Optional<RelDataType> resultType(RelDataTypeFactory types, List<RelDataType> arguments) {
    return arguments.size() == 2 && arguments.stream().allMatch(SqlTypeUtil::isNumeric)
        ? Optional.of(types.createSqlType(SqlTypeName.DOUBLE))
        : Optional.empty();
  }

  /**
   * Computes a statistic of {@code n} pairs from the sums of their values, squares and products.
   */
  public static @Nullable Double of(
      RegressionAggregates statistic,
      long n,
      BigDecimal y,
      BigDecimal x,
      BigDecimal yy,
      BigDecimal xx,
      BigDecimal xy) {
    double sxx = centred(n, xx, x, x);
    double syy = centred(n, yy, y, y);
    double sxy = centred(n, xy, x, y);
    double result =
        switch (statistic) {
          case CORR -> sxy / Math.sqrt(sxx * syy);
          case COVAR_POP -> sxy / n;
          case COVAR_SAMP -> sxy / (n - 1);
          case REGR_AVGX -> x.doubleValue() / n;
          case REGR_AVGY -> y.doubleValue() / n;
          case REGR_INTERCEPT -> (y.doubleValue() - x.doubleValue() * sxy / sxx) / n;
          case REGR_R2 -> syy == 0 && sxx != 0 ? 1 : sxy * sxy / (sxx * syy);
          case REGR_SLOPE -> sxy / sxx;
          case REGR_SXX -> sxx;
          case REGR_SXY -> sxy;
          case REGR_SYY -> syy;
        };
    // An undefined result, such as the slope of a single point, evaluates to 0 / 0.
    return Double.isNaN(result) ? null : result;
  }

  /** The sum of the products of the deviations from the means. */
  private static double centred(long n, BigDecimal products, BigDecimal one, BigDecimal other) {
    return products.multiply(BigDecimal.valueOf(n)).subtract(one.multiply(other)).doubleValue() / n;
  }
}
