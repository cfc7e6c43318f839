package dev.duroc.sql.function.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.date.IntervalFunctions;
import dev.duroc.value.Bag;
import dev.duroc.value.Interval;
import dev.duroc.value.Tuple;
import java.util.Iterator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** PERCENTILE_CONT and PERCENTILE_DISC, of one fraction or of an array of them. */
final class Percentiles {
  private Percentiles() {}

  /** The result type, or null if the function does not take these types. */
  static @Nullable RelDataType resultType(
      boolean interpolates, RelDataType value, RelDataType fractions, RelDataTypeFactory types) {
    RelDataType fraction = fractions.getComponentType();
    if (fraction != null && SqlArrays.isPlainArray(fraction)) {
      throw SqlArrays.multidimensional();
    }
    if (!SqlTypeUtil.isNumeric(fraction == null ? fractions : fraction)
        || (interpolates && !SqlTypeUtil.isNumeric(value) && !SqlTypeUtil.isInterval(value))) {
      return null;
    }
    RelDataType one =
        interpolates && SqlTypeUtil.isNumeric(value)
            ? types.createSqlType(SqlTypeName.DOUBLE)
            : value;
    if (fraction != null && (one.isStruct() || one.getComponentType() != null)) {
      return null;
    }
    return fraction == null ? one : TypeFamily.arrayOf(one, types);
  }

  /** Computes the result from sorted rows, each of which has a value and then the fractions. */
  static @Nullable Object of(ListAggregate function, Bag rows) {
    Object fractions = rows.iterator().next().get(1);
    int count = Math.toIntExact(rows.size());
    return fractions instanceof Tuple array
        ? new Tuple(array.fields().stream().map(each -> at(function, each, rows, count)).toArray())
        : at(function, fractions, rows, count);
  }

  private static @Nullable Object at(
      ListAggregate function, @Nullable Object given, Iterable<Tuple> rows, int count) {
    if (given == null) {
      return null;
    }
    double fraction = ((Number) given).doubleValue();
    if (!(fraction >= 0 && fraction <= 1)) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, function + " cannot take " + given)
          .fix("give it a fraction from 0 to 1, such as 0.9")
          .toException();
    } else if (function == ListAggregate.PERCENTILE_DISC) {
      return requireNonNull(Iterables.get(rows, Math.max(0, (int) Math.ceil(fraction * count) - 1)))
          .get(0);
    }
    double position = fraction * (count - 1);
    double share = position - Math.floor(position);
    Iterator<Tuple> rest = Iterables.skip(rows, (int) position).iterator();
    Object below = requireNonNull(rest.next().get(0));
    Object above = share == 0 ? below : requireNonNull(rest.next().get(0));
    if (below instanceof Interval low) {
      return IntervalFunctions.add(
          low,
          IntervalFunctions.multiply(IntervalFunctions.subtract((Interval) above, low), share));
    }
    double low = ((Number) below).doubleValue();
    return share == 0 ? low : low + (((Number) above).doubleValue() - low) * share;
  }
}
