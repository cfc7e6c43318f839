package dev.duroc.sql.function.cast;

import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sqltype.SqlValueFormatter;
import dev.duroc.sqltype.SqlValueParser;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Handles the zone offset in a string such as {@code 2024-01-31T13:00+01:00}, for a cast. As in
 * PostgreSQL, TIMESTAMP keeps the local time as written and TIMESTAMPTZ keeps the instant. Duroc
 * has one type for both, so only an explicit cast shows which is meant.
 */
public final class TimestampOffsets {
  public static final String DROP = "$WITHOUT_OFFSET";
  public static final String APPLY = "$IN_UTC";

  private static final Pattern WITH_OFFSET =
      Pattern.compile("(.{8,10}[ T]\\d\\d?:[\\d:.]+) ?([-+])(0\\d|1[0-5])(?::?([0-5]\\d))?");

  private TimestampOffsets() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(TimestampOffsets.class, FunctionCategory.DATES);
    family.overloads(DROP).implementedBy("drop", List.of(TEXT), TEXT);
    family.overloads(APPLY).implementedBy("apply", List.of(TEXT), TEXT);
    return family;
  }

  public static boolean hasOffset(String text) {
    return WITH_OFFSET.matcher(text.strip()).matches();
  }

  public static String drop(String text) {
    Matcher parts = WITH_OFFSET.matcher(text.strip());
    return parts.matches() ? parts.group(1) : text;
  }

  public static String apply(String text) {
    Matcher parts = WITH_OFFSET.matcher(text.strip());
    if (!parts.matches()
        || !(SqlValueParser.read(parts.group(1), SqlTypeName.TIMESTAMP) instanceof Long local)) {
      return text;
    }
    long offset =
        Duration.ofHours(Integer.parseInt(parts.group(3)))
            .plusMinutes(parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4)))
            .toMillis();
    return SqlValueFormatter.write(
        parts.group(2).equals("+") ? local - offset : local + offset, SqlTypeName.TIMESTAMP);
  }
}
