package dev.duroc.sql.macro;

import com.google.common.base.Ascii;
import dev.duroc.diagnostic.Diagnostic;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Respells the templates of Oracle's TO_CHAR and TO_DATE as PostgreSQL's, which were modelled on
 * them.
 */
final class OracleTemplates {
  private static final Pattern DATE_FIELD =
      Pattern.compile(
          "(?i)\"[^\"]*\"|FM|(YYYY|RRRR|YYY|YY|RR|MONTH|MON|MM|MI|DDD|DD|DAY|DY|HH24|HH12|HH|SS|FF\\d?|[AP]M|[AP]\\.M\\.|IW|WW|AD|BC|RM|[DWQJY])(?!EAR)(TH)?(?!SP)|([A-Z]+)");

  private OracleTemplates() {}

  /** In Oracle, FM holds until the next FM, and not for one field. */
  static String date(String template, boolean reading) {
    AtomicBoolean fill = new AtomicBoolean();
    return DATE_FIELD
        .matcher(template)
        .replaceAll(
            field -> {
              if (field.group(3) != null || Ascii.toUpperCase(field.group()).startsWith("DDSP")) {
                throw Diagnostic.unsupported(
                        "`"
                            + template.substring(field.start()).replaceFirst("[^A-Za-z].*", "")
                            + "` in a template of Oracle")
                    .toException();
              } else if (field.group().equalsIgnoreCase("FM")) {
                fill.set(!fill.get());
                return "";
              }
              String name =
                  field.group(1) == null
                      ? field.group()
                      : field.group().replaceAll("(?i)R(?!M)", "Y").replaceFirst("(?i)^FF$", "US");
              return Matcher.quoteReplacement(
                  fill.get() && !reading && field.group(1) != null ? "FM" + name : name);
            });
  }
}
