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

/** The statistics of two columns, {@code (y, x)}, worked out from exact sums. */
public enum RegressionAggregates implements ReducibleAggregate.Definition {
  CORR("The correlation.", "1"),
  COVAR_POP("The covariance of a population.", "1.3333333333333333"),
  COVAR_SAMP("The covariance of a sample.", "2"),
  REGR_AVGX("The mean of x in the rows that have both values.", "2"),
  REGR_AVGY("The mean of y in the rows that have both values.", "5"),
  REGR_INTERCEPT("Where the line of least squares meets x = 0.", "1"),
  REGR_R2("The square of the correlation.", "1"),
  REGR_SLOPE("The slope of the line of least squares.", "2"),
  REGR_SXX("The sum of the squares of x's distances from its mean.", "2"),
  REGR_SXY("The sum of the products of the distances from the means.", "4"),
  REGR_SYY("The sum of the squares of y's distances from its mean.", "8");

  private final String meaning;
  private final String result;

  /** The result is that over the table of {@link FunctionCategory#STATISTICS}. */
  RegressionAggregates(String meaning, String result) {
    this.meaning = meaning;
    this.result = result;
  }

  @Override
  public FunctionDoc doc() {
    String call = name() + "(y, x)";
    return FunctionDoc.help(call, meaning, call, result);
  }

  @Override
  public Optional<RelDataType> resultType(RelDataTypeFactory types, List<RelDataType> arguments) {
    return arguments.size() == 2 && arguments.stream().allMatch(SqlTypeUtil::isNumeric)
        ? Optional.of(types.createSqlType(SqlTypeName.DOUBLE))
        : Optional.empty();
  }

  /** The statistic of {@code n} pairs, given the sums of their members and of the products. */
  public static @Nullable Double of(
      RegressionAggregates statistic,
      long n,
      BigDecimal y,
      BigDecimal x,
      BigDecimal yy,
      BigDecimal xx,
      BigDecimal xy) {
    double spreadX = centred(n, xx, x, x);
    double spreadY = centred(n, yy, y, y);
    double together = centred(n, xy, x, y);
    double result =
        switch (statistic) {
          case CORR -> together / Math.sqrt(spreadX * spreadY);
          case COVAR_POP -> together / n;
          case COVAR_SAMP -> together / (n - 1);
          case REGR_AVGX -> x.doubleValue() / n;
          case REGR_AVGY -> y.doubleValue() / n;
          case REGR_INTERCEPT -> (y.doubleValue() - x.doubleValue() * together / spreadX) / n;
          case REGR_R2 ->
              spreadY == 0 && spreadX != 0 ? 1 : together * together / (spreadX * spreadY);
          case REGR_SLOPE -> together / spreadX;
          case REGR_SXX -> spreadX;
          case REGR_SXY -> together;
          case REGR_SYY -> spreadY;
        };
    // What is not defined, such as the slope of one point, comes out as 0 / 0.
    return Double.isNaN(result) ? null : result;
  }

  /** The sum of the products of the distances from the means. */
  private static double centred(long n, BigDecimal products, BigDecimal one, BigDecimal other) {
    return products.multiply(BigDecimal.valueOf(n)).subtract(one.multiply(other)).doubleValue() / n;
  }
}
