package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.function;
import static dev.duroc.builtin.type.PigType.BAG;
import static java.util.Objects.requireNonNull;

import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** COR and COV, which return {@code (name, name, result)} for each pair of their columns. */
public final class StatisticsFunctions {
  static final List<Builtin> BUILTINS =
      List.of(
          function("COR(bag, bag, ...)", "The correlation of each pair of bags of doubles.")
              .takes(BAG, BAG)
              .variadic()
              .takesDefineArguments(Integer.MAX_VALUE)
              .returns(BAG)
              .runs(StatisticsFunctions.class, "correlations")
              .example("COR({(1.0), (2.0)}, {(4.0), (2.0)})", "{(var0,var1,-1.0)}"),
          function("COV(bag, bag, ...)", "The covariance of each pair of bags of doubles.")
              .takes(BAG, BAG)
              .variadic()
              .takesDefineArguments(Integer.MAX_VALUE)
              .returns(BAG)
              .runs(StatisticsFunctions.class, "covariances")
              .example("COV({(1.0), (2.0)}, {(4.0), (2.0)})", "{(var0,var1,-0.5)}"));

  private StatisticsFunctions() {}

  public static @Nullable Bag correlations(List<String> names, Bag... columns) {
    return pairs(names, columns, true);
  }

  public static @Nullable Bag covariances(List<String> names, Bag... columns) {
    return pairs(names, columns, false);
  }

  private static @Nullable Bag pairs(List<String> names, Bag[] columns, boolean normalised) {
    List<Tuple> results = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      for (int j = i + 1; j < columns.length; j++) {
        Double covariance = scaledCovariance(columns[i], columns[j]);
        if (covariance == null) {
          return null;
        }
        double count = (double) columns[i].size();
        double scale =
            normalised
                ? Math.sqrt(
                    requireNonNull(scaledCovariance(columns[i], columns[i]))
                        * requireNonNull(scaledCovariance(columns[j], columns[j])))
                : count * count;
        results.add(Tuple.of(name(names, i), name(names, j), covariance / scale));
      }
    }
    return Bag.of(results);
  }

  private static String name(List<String> names, int column) {
    return column < names.size() ? names.get(column) : "var" + column;
  }

  /**
   * Returns the covariance times the square of the count, or null unless both columns are all
   * numbers.
   */
  private static @Nullable Double scaledCovariance(Bag xs, Bag ys) {
    if (xs.size() != ys.size()) {
      return null;
    }
    double sumX = 0;
    double sumY = 0;
    double sumXy = 0;
    Iterator<Tuple> partners = ys.iterator();
    for (Tuple tuple : xs) {
      Double x = number(tuple.get(0));
      Double y = number(partners.next().get(0));
      if (x == null || y == null) {
        return null;
      }
      sumX += x;
      sumY += y;
      sumXy += x * y;
    }
    return (double) xs.size() * sumXy - sumX * sumY;
  }

  private static @Nullable Double number(@Nullable Object value) {
    return value == null ? null : PigCasts.toDouble(value);
  }
}
