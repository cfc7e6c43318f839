package dev.duroc.jdbc.meta;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltype.SqlValueFormatter;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Formats a prepared statement's arguments as strings, which the session parses as the types that
 * it expects.
 */
public final class ArgumentFormatter {
  /**
   * Beyond this scale, a number written without an exponent could fill the heap. No type would
   * accept it anyway.
   */
  private static final int MAX_SCALE = 1000;

  private ArgumentFormatter() {}

  static List<@Nullable String> asText(List<@Nullable TypedValue> values) {
    List<@Nullable String> texts = new ArrayList<>();
    for (TypedValue value : values) {
      if (value == null) {
        throw missing(texts.size() + 1);
      }
      texts.add(value.value == null ? null : asText(value));
    }
    return texts;
  }

  public static DurocException missing(int number) {
    return Diagnostic.error(ErrorCode.UNDEFINED_PARAMETER, "parameter " + number + " has no value")
        .fix("set it before executing the statement")
        .toException();
  }

  public static String asText(Number number) {
    if (number instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) <= MAX_SCALE) {
      return decimal.toPlainString();
    }
    return number instanceof Double || number instanceof Float
        ? SqlValueFormatter.write(number, SqlTypeName.DOUBLE)
        : number.toString();
  }

  private static String asText(TypedValue typed) {
    Object value = typed.value;
    return switch (typed.type) {
      case JAVA_SQL_DATE -> SqlValueFormatter.write(value, SqlTypeName.DATE);
      case JAVA_SQL_TIME ->
          SqlValueFormatter.write(Timestamps.ofMillis((Integer) value), SqlTypeName.TIME);
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE ->
          SqlValueFormatter.write(Timestamps.ofMillis((Long) value), SqlTypeName.TIMESTAMP);
      case BYTE_STRING, ARRAY, MULTISET, STRUCT ->
          throw Diagnostic.unsupported("a parameter that is bytes, an array or a structure")
              .toException();
      default -> value instanceof Number number ? asText(number) : value.toString();
    };
  }
}
