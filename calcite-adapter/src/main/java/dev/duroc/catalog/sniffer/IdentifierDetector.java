package dev.duroc.catalog.sniffer;

import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Tells a column of codes, such as phone numbers or versions, from one of numbers or dates that are
 * written the same way.
 */
public final class IdentifierDetector {
  /** {@code 555 123 456} and {@code 192.168.100.200} are more likely codes than numbers. */
  private static final Pattern GROUPED =
      Pattern.compile("\\d{1,3}( \\d{3}){2,}|\\d{1,3}(\\.\\d{3}){3}");

  /** {@code +31612345678}, {@code +1 555 123 456} and {@code +1.5551234567}. */
  private static final Pattern PHONE =
      Pattern.compile("\\+(\\d{7,}|\\d{1,3}(\\h\\d{3}){2,}|[1-9]\\d{0,2}\\.\\d{7,12})");

  /** {@code 1.2.10} may be a version, and {@code 10-11-12} a bank's code or have its year first. */
  private static final Pattern DOUBTFUL_DATE =
      Pattern.compile("(\\d\\.\\d\\d?\\.|\\d\\d\\.\\d\\.|\\d\\d?-\\d\\d?-)\\d\\d");

  private long values;
  private long grouped;
  private boolean plusSigns;
  private boolean phones;
  private boolean doubtfulDates;

  /** Whether some number is no code: it is negative or zero, or has a fraction or a unit. */
  private boolean amounts;

  private boolean negatives;

  /** Whether a plus sign may be all that a field has in common with a number. */
  public static boolean mayBeDialled(String field) {
    return field.strip().startsWith("+");
  }

  void add(String cell, String reading, SqlTypeName type) {
    values++;
    if (TypeInference.isInstant(type)) {
      doubtfulDates |= !cell.equals(reading) && DOUBTFUL_DATE.matcher(cell).matches();
      return;
    }
    boolean plus = mayBeDialled(cell);
    boolean phone = plus && PHONE.matcher(cell).matches();
    plusSigns |= plus;
    phones |= phone;
    grouped += !cell.equals(reading) && GROUPED.matcher(cell).matches() ? 1 : 0;
    // Among phone numbers, -1 stands for a missing one.
    negatives |= reading.startsWith("-") && !reading.equals("-1");
    amounts |=
        !phone
            && (reading.startsWith("-")
                || reading.equals("0")
                || type != SqlTypeName.BIGINT
                || (!cell.equals(reading) && cell.indexOf(' ') < 0));
  }

  boolean areCodes() {
    return (grouped > 0 && grouped == values) || (phones && !negatives) || areInDoubt();
  }

  /** Whether they are read as codes only because nothing shows that they are values. */
  boolean areInDoubt() {
    return doubtfulDates || (plusSigns && !phones && !amounts);
  }

  boolean hasPlusSigns() {
    return plusSigns;
  }
}
