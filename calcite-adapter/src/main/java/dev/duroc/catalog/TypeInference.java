package dev.duroc.catalog;

import dev.duroc.sqltext.ValueReader;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Finds the narrowest type that holds a column's fields without changing any of them. */
final class TypeInference {
  private static final String WHOLE = "-?(0|[1-9]\\d*+)";
  private static final Pattern INTEGER = Pattern.compile(WHOLE);
  private static final Pattern DECIMAL = Pattern.compile(WHOLE + "\\.\\d++|-?\\.\\d++");

  /** Without a point or a sign in its exponent, {@code 12E3} is as likely to be a code. */
  private static final Pattern DOUBLE =
      Pattern.compile(WHOLE + "(\\.\\d++[eE][-+]?|[eE][-+])\\d++|NaN|-?Infinity");

  /**
   * Numbers and dates as a spreadsheet shows them: {@code $1,234.50}, {@code 9,5}, {@code
   * 31/01/2024}. As text they would sort and compare wrongly without a word, so they count as what
   * they look like, and a query that reads one gets an error that names it.
   */
  private static final Pattern DRESSED_NUMBER =
      Pattern.compile(
          "[-−(]?\\p{Sc}?-?((0|[1-9]\\d{0,2}(,\\d{3}){1,5}|[1-9]\\d{0,17})(\\.\\d++)?"
              + "|(0|[1-9]\\d{0,2}([.\\h]\\d{3}){1,5}|[1-9]\\d{0,17}),\\d++)\\h?[-%)\\p{Sc}]?");

  private static final Pattern DRESSED_DATE =
      Pattern.compile(
          "(?i)[0-3]?\\d([-/.][0-3]?\\d[-/.]|[- ](jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[- ])(19|20)\\d\\d( \\d\\d?:\\d\\d.*)?");

  /**
   * What programs write for a value that they lack. For the same reason, it makes no column text.
   */
  private static final Pattern STAND_IN =
      Pattern.compile(
          "NA|nan|-?[iI]nf|None|\\\\N|(?i:null|#?n/a)|#(DIV/0!|VALUE!|REF!|NUM!|NAME\\?)");

  private static final Pattern DATE = Pattern.compile("\\d{4}(-\\d\\d-|/\\d\\d/)\\d\\d");
  private static final Pattern TIMESTAMP =
      Pattern.compile(DATE + "[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,3}0*+)?)?Z?");
  private static final List<SqlTypeName> NUMBERS =
      List.of(SqlTypeName.BIGINT, SqlTypeName.DECIMAL, SqlTypeName.DOUBLE);
  private static final List<SqlTypeName> INSTANTS =
      List.of(SqlTypeName.DATE, SqlTypeName.TIMESTAMP);

  private TypeInference() {}

  /** The type of some fields, which is NULL if they are all null. */
  static SqlTypeName of(Stream<@Nullable String> fields) {
    SqlTypeName type = SqlTypeName.NULL;
    for (Iterator<@Nullable String> rest = fields.iterator();
        rest.hasNext() && type != SqlTypeName.VARCHAR; ) {
      String field = rest.next();
      if (field == null || !STAND_IN.matcher(field.strip()).matches()) {
        type = widen(type, of(field));
      }
    }
    return type;
  }

  static SqlTypeName of(@Nullable String field) {
    if (field == null || field.isBlank()) {
      return SqlTypeName.NULL;
    }
    String value = field.strip();
    SqlTypeName type = shapeOf(value);
    if (type == SqlTypeName.VARCHAR) {
      return DRESSED_NUMBER.matcher(value).matches()
          ? SqlTypeName.DECIMAL
          : DRESSED_DATE.matcher(value).matches() ? SqlTypeName.DATE : type;
    } else if (ValueReader.read(field, type) != null) {
      return type;
    }
    return type == SqlTypeName.BIGINT && ValueReader.read(field, SqlTypeName.DECIMAL) != null
        ? SqlTypeName.DECIMAL
        : SqlTypeName.VARCHAR;
  }

  /** Whether fields of this type are something other than text. */
  static boolean isValue(SqlTypeName type) {
    return type != SqlTypeName.VARCHAR && type != SqlTypeName.NULL;
  }

  /** The narrowest type that holds the values of both. */
  static SqlTypeName widen(SqlTypeName left, SqlTypeName right) {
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

  private static SqlTypeName shapeOf(String value) {
    if (INTEGER.matcher(value).matches()) {
      return SqlTypeName.BIGINT;
    } else if (DECIMAL.matcher(value).matches()) {
      return SqlTypeName.DECIMAL;
    } else if (DOUBLE.matcher(value).matches()) {
      return SqlTypeName.DOUBLE;
    } else if (DATE.matcher(value).matches()) {
      return SqlTypeName.DATE;
    } else if (TIMESTAMP.matcher(value).matches()) {
      return SqlTypeName.TIMESTAMP;
    } else if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
      return SqlTypeName.BOOLEAN;
    }
    return SqlTypeName.VARCHAR;
  }
}
