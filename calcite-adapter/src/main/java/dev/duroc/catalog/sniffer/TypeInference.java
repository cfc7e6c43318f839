package dev.duroc.catalog.sniffer;

import dev.duroc.sqltype.LocalizedValue;
import dev.duroc.sqltype.SqlValueParser;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Finds the narrowest type that holds plainly spelled fields without changing any of them. */
public final class TypeInference {
  private static final String WHOLE = "[-+]?(0|[1-9]\\d*+)";
  private static final Pattern INTEGER = Pattern.compile(WHOLE);
  private static final Pattern DECIMAL = Pattern.compile(WHOLE + "\\.\\d++|[-+]?\\.\\d++");

  /** Without a point or a sign in its exponent, {@code 12E3} is as likely to be a code. */
  private static final Pattern DOUBLE =
      Pattern.compile(WHOLE + "(\\.\\d++[eE][-+]?|[eE][-+])\\d++|NaN|-?(Infinity|[iI]nf)");

  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TIMESTAMP =
      Pattern.compile(DATE + "[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,3}0*+)?)?Z?");

  private static final Pattern TIME = Pattern.compile("\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{1,3}0*+)?)?");

  /** What people and programs write for a value that they lack. Among words, it is a word. */
  private static final Set<String> STAND_INS =
      Set.of(
          "NA", "N/A", "n/a", "n.a.", "nan", "None", "NULL", "Null", "null", "\\N", "-", "–", "—",
          "?", ".", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!");

  /** Any whole number of this many characters fits a BIGINT. */
  private static final int SURELY_FITS = 18;

  /** A DOUBLE holds any whole number of this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private static final List<SqlTypeName> EXACT = List.of(SqlTypeName.BIGINT, SqlTypeName.DECIMAL);
  private static final List<SqlTypeName> NUMBERS =
      List.of(SqlTypeName.BIGINT, SqlTypeName.DECIMAL, SqlTypeName.DOUBLE);
  private static final List<SqlTypeName> INSTANTS =
      List.of(SqlTypeName.DATE, SqlTypeName.TIMESTAMP);

  private TypeInference() {}

  /**
   * The type of one of a field's {@link LocalizedValue}, which is text if it has no such reading.
   */
  public static SqlTypeName of(@Nullable String reading) {
    SqlTypeName type = reading == null ? SqlTypeName.VARCHAR : shapeOf(reading);
    if (reading == null
        || (EXACT.contains(type) && reading.length() <= SURELY_FITS)
        || SqlValueParser.read(reading, type) != null) {
      return type;
    }
    return type == SqlTypeName.BIGINT && SqlValueParser.read(reading, SqlTypeName.DECIMAL) != null
        ? SqlTypeName.DECIMAL
        : SqlTypeName.VARCHAR;
  }

  /** Whether a field is NULL in any column but one of text. */
  public static boolean meansNull(String field) {
    return field.isBlank() || isStandIn(field.strip());
  }

  static boolean isStandIn(String cell) {
    return STAND_INS.contains(cell);
  }

  /** Whether fields of this type are something other than text. */
  public static boolean isValue(SqlTypeName type) {
    return type != SqlTypeName.VARCHAR && type != SqlTypeName.NULL;
  }

  /** Whether a field is a number, a date, a time or a truth value, in any style. */
  public static boolean isValue(String cell) {
    return isValue(ofField(cell));
  }

  /** Whether a reading is a whole number that a DOUBLE would round. */
  public static boolean exceedsDouble(@Nullable String reading) {
    return reading != null
        && reading.length() > DOUBLE_DIGITS
        && INTEGER.matcher(reading).matches();
  }

  /** The type of a field in the first style that gives it one. */
  static SqlTypeName ofField(String cell) {
    LocalizedValue value = LocalizedValue.of(cell);
    SqlTypeName american = of(value.american());
    return isValue(american) ? american : of(value.european());
  }

  public static boolean isInstant(SqlTypeName type) {
    return INSTANTS.contains(type);
  }

  /** The narrowest type that holds the values of both. */
  public static SqlTypeName widen(SqlTypeName left, SqlTypeName right) {
    if (left == right || right == SqlTypeName.NULL) {
      return left;
    }
    if (left == SqlTypeName.NULL) {
      return right;
    }
    for (List<SqlTypeName> ladder : List.of(NUMBERS, INSTANTS)) {
      if (ladder.contains(left) && ladder.contains(right)) {
        return ladder.get(Math.max(ladder.indexOf(left), ladder.indexOf(right)));
      }
    }
    return SqlTypeName.VARCHAR;
  }

  /** Whether a field is neither a value nor the lack of one. */
  static boolean isWord(String cell) {
    return !cell.isEmpty() && !isStandIn(cell) && !isValue(cell);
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
