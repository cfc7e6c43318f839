package dev.duroc.builtin;

import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.BIGINTEGER;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.FLOAT;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.help.FunctionDoc;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate functions that reduce a bag to one value. All but COUNT_STAR read the first field
 * of each tuple and skip nulls. They accept any bag; over a GROUP, the bag need not be
 * materialised.
 */
public enum BagAggregate {
  COUNT(
      "The number of tuples in a bag, excluding those whose first field is null.",
      "{(4), (null), (6)}",
      "2"),
  COUNT_STAR("The number of tuples in a bag.", "{(4), (null), (6)}", "3"),
  SUM("The sum of a bag of numbers, such as `meals.grams` after a GROUP.", "{(4), (6)}", "10"),
  AVG("The mean of a bag of numbers, ignoring nulls.", "{(4), (7)}", "5.5"),
  MIN("The least value in a bag of one field.", "{(4), (6)}", "4"),
  MAX("The greatest value in a bag of one field.", "{(4), (6)}", "6");

  /** {@code (sum, count)}: the last step of AVG. */
  public static final JavaMethodOperator MEAN =
      JavaMethodOperator.of("MEAN", BagAggregate.class, "mean");

  /** {@code (least, greatest)}: the last step of MIN over floats or doubles. */
  public static final JavaMethodOperator LEAST =
      JavaMethodOperator.of("LEAST_UNLESS_NAN", BagAggregate.class, "least");

  private final String description;
  private final String exampleBag;
  private final String exampleResult;

  /** The bag and the result form the example in the function's help. */
  BagAggregate(String description, String exampleBag, String exampleResult) {
    this.description = description;
    this.exampleBag = exampleBag;
    this.exampleResult = exampleResult;
  }

  FunctionDoc doc() {
    return FunctionDoc.help(
        name() + "(bag)", description, name() + "(" + exampleBag + ")", exampleResult);
  }

  public static Optional<BagAggregate> named(String name) {
    return Arrays.stream(values()).filter(function -> function.name().equals(name)).findFirst();
  }

  public boolean isCount() {
    return this == COUNT || this == COUNT_STAR;
  }

  /**
   * Returns the result type for values of a kind, or empty if the function does not accept that
   * kind.
   */
  public Optional<PigType> resultType(TypeKind values) {
    if (isCount()) {
      return Optional.of(LONG);
    } else if (this == MIN || this == MAX) {
      return values.isNumber() || values == TypeKind.CHARARRAY || values == TypeKind.DATETIME
          ? Optional.of(PigType.of(values))
          : Optional.empty();
    }
    return switch (values) {
      case INT, LONG -> Optional.of(this == SUM ? LONG : DOUBLE);
      case FLOAT, DOUBLE -> Optional.of(DOUBLE);
      case BIGINTEGER -> Optional.of(this == SUM ? BIGINTEGER : BIGDECIMAL);
      case BIGDECIMAL -> Optional.of(BIGDECIMAL);
      default -> Optional.empty();
    };
  }

  /**
   * Returns the operator that aggregates a bag. COUNT has none: it is the size of a filtered bag.
   */
  public JavaMethodOperator bagOperator() {
    return this == COUNT_STAR
        ? ContainerOperators.SIZE
        : JavaMethodOperator.of(name(), BagAggregate.class, name().toLowerCase(Locale.ROOT));
  }

  public static @Nullable Number sum(Bag bag) {
    Number sum = null;
    for (Tuple tuple : bag) {
      if (tuple.get(0) instanceof Number value) {
        sum = plus(sum, value);
      }
    }
    return sum;
  }

  private static Number plus(@Nullable Number sum, Number value) {
    if (value instanceof Integer || value instanceof Long) {
      return (sum == null ? 0 : sum.longValue()) + value.longValue();
    } else if (value instanceof BigDecimal decimal) {
      return sum == null ? decimal : decimal.add((BigDecimal) sum);
    } else if (value instanceof BigInteger integer) {
      return sum == null ? integer : integer.add((BigInteger) sum);
    }
    return (sum == null ? 0 : sum.doubleValue()) + value.doubleValue();
  }

  public static @Nullable Object avg(Bag bag) {
    Number sum = null;
    long count = 0;
    for (Tuple tuple : bag) {
      if (tuple.get(0) instanceof Number value) {
        sum = plus(sum, value);
        count++;
      }
    }
    return sum == null ? null : mean(sum, count);
  }

  public static Object mean(Object sum, long count) {
    if (sum instanceof BigDecimal || sum instanceof BigInteger) {
      return requireNonNull(PigCasts.toBigdecimal(sum))
          .divide(BigDecimal.valueOf(count), MathContext.DECIMAL128);
    }
    return ((Number) sum).doubleValue() / (double) count;
  }

  public static @Nullable Object min(Bag bag) {
    Object least = extreme(bag, -1);
    return least instanceof Double || least instanceof Float
        ? least(least, requireNonNull(max(bag)))
        : least;
  }

  /**
   * Returns NaN if the greatest value is NaN, and otherwise the least. NaN sorts above every
   * number, yet in Pig one NaN makes MIN NaN too.
   */
  public static Object least(Object least, Object greatest) {
    return Double.isNaN(((Number) greatest).doubleValue()) ? greatest : least;
  }

  public static @Nullable Object max(Bag bag) {
    return extreme(bag, 1);
  }

  private static @Nullable Object extreme(Bag bag, int direction) {
    Object best = null;
    for (Tuple tuple : bag) {
      Object value = tuple.get(0);
      if (value != null
          && (best == null || Integer.signum(ValueComparator.compare(value, best)) == direction)) {
        best = value;
      }
    }
    return best;
  }
}
