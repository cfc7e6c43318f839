package dev.duroc.catalog.sniffer;

import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Distinguishes a column of identifiers, such as phone numbers or versions, from a column of
 * numbers or dates that look the same.
 */
public final class IdentifierDetector {
  /** {@code 555 123 456} and {@code 192.168.100.200} are more likely identifiers than numbers. */
  private static final Pattern GROUPED =
      Pattern.compile("\\d{1,3}( \\d{3}){2,}|\\d{1,3}(\\.\\d{3}){3}");

  /**
   * Phone numbers such as {@code +31612345678}, {@code +1 555 123 456} and {@code +1.5551234567}.
   */
  private static final Pattern PHONE =
      Pattern.compile("\\+(\\d{7,}|\\d{1,3}(\\h\\d{3}){2,}|[1-9]\\d{0,2}\\.\\d{7,12})");

  /**
   * {@code 1.2.10} may be a version, and {@code 10-11-12} may be a bank sort code or have its year
   * first.
   */
  private static final Pattern AMBIGUOUS_DATE =
      Pattern.compile("(\\d\\.\\d\\d?\\.|\\d\\d\\.\\d\\.|\\d\\d?-\\d\\d?-)\\d\\d");

  private long values;
  private long grouped;
  private boolean plusSigns;
  private boolean phones;
  private boolean ambiguousDates;

  /**
   * Whether some number cannot be an identifier: it is negative or zero, or has a fraction or a
   * unit.
   */
  private boolean amounts;

  private boolean negatives;

  /**
   * Whether a field starts with a plus sign, and so may be a phone number rather than a quantity.
   */
  public static boolean mayBePhoneNumber(String field) {
    return field.strip().startsWith("+");
  }

  void add(String cell, String normalised, SqlTypeName type) {
    values++;
    if (TypeInference.isDateOrTimestamp(type)) {
      ambiguousDates |= !cell.equals(normalised) && AMBIGUOUS_DATE.matcher(cell).matches();
      return;
    }
    boolean plus = mayBePhoneNumber(cell);
    boolean phone = plus && PHONE.matcher(cell).matches();
    plusSigns |= plus;
    phones |= phone;
    grouped += !cell.equals(normalised) && GROUPED.matcher(cell).matches() ? 1 : 0;
    // Among phone numbers, -1 marks a missing value.
    negatives |= normalised.startsWith("-") && !normalised.equals("-1");
    amounts |=
        !phone
            && (normalised.startsWith("-")
                || normalised.equals("0")
                || type != SqlTypeName.BIGINT
                || (!cell.equals(normalised) && cell.indexOf(' ') < 0));
  }

  boolean areIdentifiers() {
    return (grouped > 0 && grouped == values) || (phones && !negatives) || areAmbiguous();
  }

  /**
   * Whether the fields are read as identifiers only because nothing shows that they are numbers or
   * dates.
   */
  boolean areAmbiguous() {
    return ambiguousDates || (plusSigns && !phones && !amounts);
  }

  boolean hasPlusSigns() {
    return plusSigns;
  }
}
