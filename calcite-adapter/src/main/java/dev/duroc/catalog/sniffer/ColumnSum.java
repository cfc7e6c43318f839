package dev.duroc.catalog.sniffer;

import dev.duroc.sqltype.LocalizedValue;
import org.jspecify.annotations.Nullable;

/** The sum of one column of one file, in each number style, for recognising a total row. */
final class ColumnSum {
  private double american;
  private double european;
  private double first;
  private double second;
  private long terms;
  private long fields;

  /** Counts a field that is not empty. */
  void count() {
    fields++;
  }

  void add(LocalizedValue value) {
    double number = number(value.american());
    double other =
        value.european() == null || value.isAmbiguous() || number == 0
            ? number(value.european())
            : number;
    american += number;
    european += other;
    if (number != 0 || other != 0) {
      first = terms == 0 ? number : first;
      second = terms == 1 ? number : second;
      terms++;
    }
  }

  /** The number of non-empty fields. */
  long fields() {
    return fields;
  }

  /** The number of non-zero values that were added. */
  long terms() {
    return terms;
  }

  /** Whether the values are like 10, 20, where the next in the series is also their sum. */
  boolean isSeries() {
    return terms == 2 && first != 0 && second == 2 * first;
  }

  /** Whether a field equals the sum, within a relative tolerance. */
  boolean equalsField(String cell, double tolerance) {
    LocalizedValue total = LocalizedValue.of(cell);
    return isNear(american, number(total.american()), tolerance)
        || isNear(european, number(total.european()), tolerance);
  }

  /** Whether the sum is twice a field, as it is if that field is the sum of all the others. */
  boolean isTwice(String cell, double tolerance) {
    LocalizedValue half = LocalizedValue.of(cell);
    return isNear(american, 2 * number(half.american()), tolerance)
        || isNear(european, 2 * number(half.european()), tolerance);
  }

  /** Parses a normalised field as a number, or returns 0 if it is not one. */
  static double number(@Nullable String normalised) {
    try {
      return normalised == null
              || normalised.isEmpty()
              || !Character.isDigit(normalised.charAt(normalised.length() - 1))
          ? 0
          : Double.parseDouble(normalised);
    } catch (NumberFormatException notANumber) {
      return 0;
    }
  }

  private static boolean isNear(double sum, double total, double tolerance) {
    return total != 0 && Math.abs(sum - total) <= Math.abs(total) * tolerance;
  }
}
