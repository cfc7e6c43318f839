package dev.duroc.catalog.sniffer;

import dev.duroc.sqltype.LocalizedValue;
import org.jspecify.annotations.Nullable;

/** The sum of one column of one file, in each style of writing numbers, to recognise a total. */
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

  /** How many fields were not empty. */
  long fields() {
    return fields;
  }

  /** How many numbers other than zero were added. */
  long terms() {
    return terms;
  }

  /** Whether its numbers are like 10, 20, so that the next in the series is also their sum. */
  boolean isSeries() {
    return terms == 2 && first != 0 && second == 2 * first;
  }

  /** Whether a field is the sum, to within a share of it. */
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

  /** The value of a reading, or 0 if it is no number. */
  static double number(@Nullable String reading) {
    try {
      return reading == null
              || reading.isEmpty()
              || !Character.isDigit(reading.charAt(reading.length() - 1))
          ? 0
          : Double.parseDouble(reading);
    } catch (NumberFormatException notANumber) {
      return 0;
    }
  }

  private static boolean isNear(double sum, double total, double tolerance) {
    return total != 0 && Math.abs(sum - total) <= Math.abs(total) * tolerance;
  }
}
