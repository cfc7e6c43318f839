package dev.duroc.jdbc;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltext.ValueWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Writes a prepared statement's arguments as text, which the session reads as the type it needs.
 */
final class Arguments {
  private Arguments() {}

  static List<@Nullable String> asText(List<@Nullable TypedValue> values) {
    List<@Nullable String> texts = new ArrayList<>();
    for (TypedValue value : values) {
      if (value == null) {
        throw Diagnostic.error(
                ErrorCode.UNDEFINED_PARAMETER, "parameter " + (texts.size() + 1) + " has no value")
            .fix("set it before executing the statement")
            .toException();
      }
      texts.add(value.value == null ? null : asText(value));
    }
    return texts;
  }

  private static String asText(TypedValue typed) {
    Object value = typed.value;
    return switch (typed.type) {
      case JAVA_SQL_DATE -> ValueWriter.write(value, SqlTypeName.DATE);
      case JAVA_SQL_TIME -> ValueWriter.write(value, SqlTypeName.TIME);
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE -> ValueWriter.write(value, SqlTypeName.TIMESTAMP);
      case FLOAT, DOUBLE -> ValueWriter.write(value, SqlTypeName.DOUBLE);
      case BYTE_STRING, ARRAY, MULTISET, STRUCT ->
          throw Diagnostic.unsupported("a parameter that is an array or a structure").toException();
      default -> value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    };
  }
}
