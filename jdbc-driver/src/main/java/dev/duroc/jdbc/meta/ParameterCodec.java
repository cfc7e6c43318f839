package dev.duroc.jdbc.meta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.SqlValueFormatter;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Carries a prepared statement's parameters in Avatica's values. Those of other clients have
 * Avatica's own types. Avatica has none for a UUID, a time with microseconds or a typed NULL, so
 * Duroc's driver sends a typed value as bytes: the type's name and, unless it is NULL, a colon and
 * its text.
 */
public final class ParameterCodec {
  /**
   * Beyond this scale, a number written without an exponent could fill the heap. No type would
   * accept it anyway.
   */
  private static final int MAX_SCALE = 1000;

  private ParameterCodec() {}

  public static TypedValue encode(ParameterValue value) {
    String text = value.text();
    if (value.type() == null) {
      return text == null ? TypedValue.EXPLICIT_NULL : TypedValue.ofSerial(Rep.STRING, text);
    }
    String typed = text == null ? value.type() : value.type() + ":" + text;
    return TypedValue.ofLocal(Rep.BYTE_STRING, new ByteString(typed.getBytes(UTF_8)));
  }

  static List<ParameterValue> decode(List<@Nullable TypedValue> values, ClientKind clientKind) {
    List<ParameterValue> decoded = new ArrayList<>();
    for (TypedValue value : values) {
      if (value == null) {
        throw missing(decoded.size() + 1);
      }
      decoded.add(decode(value, clientKind));
    }
    return decoded;
  }

  private static ParameterValue decode(TypedValue value, ClientKind clientKind) {
    if (value.value == null) {
      return ParameterValue.untyped(null);
    } else if (value.type != Rep.BYTE_STRING) {
      return new ParameterValue(asText(value), typeOf(value.type));
    }
    byte[] bytes = ((ByteString) value.toLocal()).getBytes();
    if (clientKind != ClientKind.DUROC) {
      return new ParameterValue(ByteStrings.of(bytes), "BYTEA");
    }
    List<String> parts = Splitter.on(':').limit(2).splitToList(new String(bytes, UTF_8));
    return new ParameterValue(parts.size() == 2 ? parts.get(1) : null, parts.get(0));
  }

  /** As with pgjdbc, strings and JDBC's own dates and times have no type. */
  private static @Nullable String typeOf(Rep rep) {
    return switch (rep) {
      case BOOLEAN, PRIMITIVE_BOOLEAN -> "BOOLEAN";
      case BYTE, PRIMITIVE_BYTE, SHORT, PRIMITIVE_SHORT -> "SMALLINT";
      case INTEGER, PRIMITIVE_INT -> "INTEGER";
      case LONG, PRIMITIVE_LONG -> "BIGINT";
      case FLOAT, PRIMITIVE_FLOAT -> "REAL";
      case DOUBLE, PRIMITIVE_DOUBLE -> "DOUBLE";
      case NUMBER -> "DECIMAL";
      default -> null;
    };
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
      case ARRAY, MULTISET, STRUCT ->
          throw Diagnostic.unsupported("a parameter that is an array or a structure").toException();
      default -> value instanceof Number number ? asText(number) : value.toString();
    };
  }
}
