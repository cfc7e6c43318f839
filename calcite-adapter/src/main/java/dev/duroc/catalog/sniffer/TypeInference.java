package dev.duroc.catalog.sniffer;

import dev.duroc.sqltype.LocalizedValue;
import dev.duroc.sqltype.SqlValueParser;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Infers the narrowest type that holds fields in standard notation without changing any of them. A
 * <i>typed value</i> is a field that is a number, a date, a time or a boolean.
 */
public final class TypeInference {
  private static final String INTEGER_REGEX = "[-+]?(0|[1-9]\\d*+)";
  private static final Pattern INTEGER = Pattern.compile(INTEGER_REGEX);
  private static final Pattern DECIMAL = Pattern.compile(INTEGER_REGEX + "\\.\\d++|[-+]?\\.\\d++");

  /**
   * Without a decimal point or an exponent sign, a field such as {@code 12E3} is as likely to be an
   * identifier.
   */
  private static final Pattern DOUBLE =
      Pattern.compile(INTEGER_REGEX + "(\\.\\d++[eE][-+]?|[eE][-+])\\d++|NaN|-?(Infinity|[iI]nf)");

  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TIMESTAMP =
      Pattern.compile(DATE + "[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6}0*+)?)?");
  private static final Pattern INSTANT =
      Pattern.compile(TIMESTAMP + "(Z| UTC| ?[-+]\\d\\d(:?\\d\\d)?)");

  private static final Pattern TIME = Pattern.compile("\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{1,6}0*+)?)?");

  /** Common markers for a missing value. In a text column they are ordinary text. */
  private static final Set<String> NULL_MARKERS =
      Set.of(
          "NA", "N/A", "n/a", "n.a.", "nan", "None", "NULL", "Null", "null", "\\N", "-", "–", "—",
          "?", ".", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!");

  /** Any integer of up to this many characters fits a BIGINT. */
  private static final int MAX_SAFE_BIGINT_LENGTH = 18;

  /** A DOUBLE holds any integer of up to this many digits exactly. */
  private static final int DOUBLE_DIGITS = 15;

  private static final List<SqlTypeName> EXACT = List.of(SqlTypeName.BIGINT, SqlTypeName.DECIMAL);
  private static final List<SqlTypeName> NUMBERS =
      List.of(SqlTypeName.BIGINT, SqlTypeName.DECIMAL, SqlTypeName.DOUBLE);
  private static final List<SqlTypeName> DATE_TYPES =
      List.of(SqlTypeName.DATE, SqlTypeName.TIMESTAMP);

  private TypeInference() {}

  /**
   * Returns the type of one normalised form of a field's {@link LocalizedValue}, or VARCHAR if that
   * form is null.
   */
  public static SqlTypeName of(@Nullable String normalised) {
    SqlTypeName type = normalised == null ? SqlTypeName.VARCHAR : shapeOf(normalised);
    if (normalised == null
        || (EXACT.contains(type) && normalised.length() <= MAX_SAFE_BIGINT_LENGTH)
        || SqlValueParser.read(normalised, type) != null) {
      return type;
    }
    return type == SqlTypeName.BIGINT
            && SqlValueParser.read(normalised, SqlTypeName.DECIMAL) != null
        ? SqlTypeName.DECIMAL
        : SqlTypeName.VARCHAR;
  }

  /** Whether a field is NULL in any column that is not VARCHAR. */
  public static boolean meansNull(String field) {
    return field.isBlank() || isNullMarker(field.strip());
  }

  static boolean isNullMarker(String cell) {
    return NULL_MARKERS.contains(cell);
  }

  /** Whether this is a known type other than VARCHAR. */
  public static boolean isTypedValue(SqlTypeName type) {
    return type != SqlTypeName.VARCHAR && type != SqlTypeName.NULL;
  }

  /** Whether a field is a number, a date, a time or a boolean, in any style. */
  public static boolean isTypedValue(String cell) {
    return isTypedValue(ofField(cell));
  }

  /** Whether a normalised field is an integer that a DOUBLE would round. */
  public static boolean exceedsDouble(@Nullable String normalised) {
    return normalised != null
        && normalised.length() > DOUBLE_DIGITS
        && INTEGER.matcher(normalised).matches();
  }

  /** Returns the type of a field in the first style in which it is a typed value. */
  static SqlTypeName ofField(String cell) {
    LocalizedValue value = LocalizedValue.of(cell);
    SqlTypeName american = of(value.american());
    return isTypedValue(american) ? american : of(value.european());
  }

  public static boolean isDateOrTimestamp(SqlTypeName type) {
    return DATE_TYPES.contains(type) || type == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
  }

  /** The narrowest type that holds the values of both. */
  public static SqlTypeName widen(SqlTypeName left, SqlTypeName right) {
    if (left == right || right == SqlTypeName.NULL) {
      return left;
    }
    if (left == SqlTypeName.NULL) {
      return right;
    }
    for (List<SqlTypeName> wideningOrder : List.of(NUMBERS, DATE_TYPES)) {
      if (wideningOrder.contains(left) && wideningOrder.contains(right)) {
        return wideningOrder.get(
            Math.max(wideningOrder.indexOf(left), wideningOrder.indexOf(right)));
      }
    }
    return SqlTypeName.VARCHAR;
  }

  /** Whether a field is neither a typed value nor a missing value. */
  static boolean isText(String cell) {
    return !cell.isEmpty() && !isNullMarker(cell) && !isTypedValue(cell);
  }

  private static SqlTypeName shapeOf(String value) {
    if (INTEGER.matcher(value).matches()) {
      return SqlTypeName.BIGINT;
    } else if (DECIMAL.matcher(value).matches()) {
      return SqlTypeName.DECIMAL;
    } else if (DATE.matcher(value).matches()) {
      return SqlTypeName.DATE;
    } else if (TIMESTAMP.matcher(value).matches()) {
      return SqlTypeName.TIMESTAMP;
    } else if (INSTANT.matcher(value).matches()) {
      return SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
    } else if (TIME.matcher(value).matches()) {
      return SqlTypeName.TIME;
    } else if (DOUBLE.matcher(value).matches()) {
      return SqlTypeName.DOUBLE;
    } else if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
      return SqlTypeName.BOOLEAN;
    }
    return SqlTypeName.VARCHAR;
  }
}
