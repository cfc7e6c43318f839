package dev.duroc.sql.function.aggregate;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The statistics of two columns, {@code (y, x)}, worked out from exact sums. */
public enum Regression implements NamedAggregate.Definition {
  CORR,
  COVAR_POP,
  COVAR_SAMP,
  REGR_AVGX,
  REGR_AVGY,
  REGR_INTERCEPT,
  REGR_R2,
  REGR_SLOPE,
  REGR_SXX,
  REGR_SXY,
  REGR_SYY;

  @Override
  public String usage() {
    return name() + "(number, number)";
  }

  @Override
  public Optional<RelDataType> resultType(RelDataTypeFactory types, List<RelDataType> arguments) {
    return arguments.size() == 2 && arguments.stream().allMatch(SqlTypeUtil::isNumeric)
        ? Optional.of(types.createSqlType(SqlTypeName.DOUBLE))
        : Optional.empty();
  }

  /** The statistic of {@code n} pairs, given the sums of their members and of the products. */
  public static @Nullable Double of(
      Regression statistic,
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
