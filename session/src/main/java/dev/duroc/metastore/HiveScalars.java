package dev.duroc.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.value.SqlTimeZone;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text forms that Hive gives its simple types. */
final class HiveScalars {
  private static final Pattern INTEGER = Pattern.compile("([-+]?\\d+)(\\.\\d*)?");
  private static final Pattern DATE = Pattern.compile("(\\d{1,4})-(\\d\\d?)-(\\d\\d?)([ T].*)?");
  private static final Pattern TIMESTAMP =
      Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?([ T]\\d\\d?:\\d\\d?:\\d\\d?(\\.\\d{1,9})?)?");

  private HiveScalars() {}

  /** Returns null if the text is no value of the type. Text that is too long is cut. */
  static @Nullable Object parse(String text, DataType type) {
    return switch (type.kind()) {
      case TEXT ->
          type.precision() == SqlType.UNLIMITED
                  || text.codePointCount(0, text.length()) <= type.precision()
              ? text
              : text.substring(0, text.offsetByCodePoints(0, type.precision()));
      case BOOLEAN -> text.matches("(?i)true|false") ? Boolean.valueOf(text) : null;
      case SMALLINT, INTEGER, BIGINT -> {
        Matcher number = INTEGER.matcher(text);
        yield number.matches() ? type.entry().parse(number.group(1), SqlTimeZone.UTC) : null;
      }
      case REAL -> Floats.tryParse(text.strip());
      case DOUBLE -> Doubles.tryParse(text.strip());
      case DECIMAL ->
          type.entry().parse(text, SqlTimeZone.UTC) instanceof BigDecimal number
              ? type.entry().fit(number, type.precision(), type.scale())
              : null;
      case BYTEA -> ByteStrings.of(decode(text));
      case DATE ->
          DATE.matcher(text).matches()
              ? type.entry().parse(text.replaceFirst("[ T].*", ""), SqlTimeZone.UTC)
              : null;
      // Hive has nanoseconds, which are dropped.
      case TIMESTAMP ->
          TIMESTAMP.matcher(text).matches()
              ? type.entry().parse(text.replaceFirst("(?<=\\.\\d{6})\\d+", ""), SqlTimeZone.UTC)
              : null;
      default -> type.entry().parse(text, SqlTimeZone.UTC);
    };
  }

  static String format(Object value, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, REAL, DOUBLE -> value.toString();
      case BYTEA -> Base64.getEncoder().encodeToString(ByteStrings.toBytes((String) value));
      case TIMESTAMPTZ -> TemporalType.TIMESTAMP.format(value, SqlTimeZone.UTC) + " UTC";
      default -> type.entry().format(value, SqlTimeZone.UTC);
    };
  }

  /** Hive takes bytes that are not Base64 as they are. */
  private static byte[] decode(String text) {
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException notBase64) {
      return text.getBytes(UTF_8);
    }
  }
}
