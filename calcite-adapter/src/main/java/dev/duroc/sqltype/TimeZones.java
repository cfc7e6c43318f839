package dev.duroc.sqltype;

import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;

import com.google.common.base.Suppliers;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/** Finds time zones by name, as PostgreSQL does. */
public final class TimeZones {
  /** POSIX's notation for a zone with daylight saving, such as {@code CST6CDT,M3.2.0,M11.1.0}. */
  private static final Pattern POSIX_WITH_SAVING =
      Pattern.compile("(?:<[^>]*+>|[A-Za-z]++)[-+]?\\d[\\d:]*+[A-Za-z<].*");

  /** POSIX's notation, without rules for daylight saving. Its offset is west of UTC. */
  private static final Pattern POSIX =
      Pattern.compile(
          "(?:<([^>]*+)>|([A-Za-z]*+))([-+]?)(\\d\\d?)(?::([0-5]?\\d)(?::([0-5]?\\d))?)?");

  private static final Pattern HOURS = Pattern.compile("[-+]?(\\d{1,9}\\.?\\d*+|\\.\\d++)");
  private static final Pattern INTERVAL = Pattern.compile("(?i)interval\\s*+'([^']*+)'");

  private static final Supplier<Map<String, String>> REGIONS =
      Suppliers.memoize(TimeZones::regions);

  private TimeZones() {}

  /**
   * Finds the zone that SET TIME ZONE names: a region, a number of hours east of UTC, {@code
   * INTERVAL '+05:30'}, which is also east, or POSIX's {@code UTC+3} or {@code +05:30}, which are
   * west.
   */
  public static SqlTimeZone forSession(String name) {
    Matcher interval = INTERVAL.matcher(name);
    if (interval.matches()) {
      Interval offset = IntervalParser.read(interval.group(1), DateTimeField.SECOND);
      if (offset == null) {
        throw unknown(name);
      }
      return ofInterval(offset);
    } else if (HOURS.matcher(name).matches()) {
      return ofOffset((long) (Double.parseDouble(name) * 3600));
    }
    SqlTimeZone region = region(name);
    SqlTimeZone zone = region != null ? region : named(name);
    if (region == null && !(zone.id() instanceof ZoneOffset)) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "a session's time zone cannot be `" + name + "`")
          .fix("write `" + zone.id() + "`")
          .toException();
    }
    return zone;
  }

  /** Finds the zone that AT TIME ZONE names: an abbreviation, a region or a POSIX offset. */
  public static SqlTimeZone named(String name) {
    SqlTimeZone zone = find(name);
    if (zone == null) {
      throw unknown(name);
    }
    return zone;
  }

  /** Returns the zone that is a fixed interval east of UTC. */
  public static SqlTimeZone ofInterval(Interval offset) {
    if (offset.months() != 0 || offset.days() != 0) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "a time zone cannot be `" + offset + "`")
          .fix("give an interval with no days or months, such as `INTERVAL '-08:00'`")
          .toException();
    }
    return ofOffset(offset.micros() / MICROS_PER_SECOND);
  }

  /** Returns the zone that is a number of seconds east of UTC, under its POSIX name. */
  public static SqlTimeZone ofOffset(long seconds) {
    ZoneOffset offset = offset(seconds);
    String east = DateTimeText.offset(offset.getTotalSeconds());
    return new SqlTimeZone(
        "<" + east + ">" + (seconds < 0 ? "+" : "-") + east.substring(1), offset);
  }

  /** The zone's abbreviation at an instant, such as {@code EDT}. */
  public static String abbreviation(SqlTimeZone zone, long instant) {
    if (zone.id() instanceof ZoneOffset) {
      Matcher posix = POSIX.matcher(zone.name());
      return posix.matches() ? posix.group(posix.group(1) == null ? 2 : 1) : zone.name();
    }
    // The JDK has only localised names, while Joda keeps those of the time zone database.
    String id = zone.id().getId();
    String key =
        DateTimeZone.getAvailableIDs().contains(id)
            ? DateTimeZone.forID(id).getNameKey(Timestamps.toMillis(instant))
            : null;
    return key != null && key.matches("[A-Za-z]+")
        ? key
        : DateTimeText.offset(zone.offsetAt(instant)).replace(":", "");
  }

  static @Nullable SqlTimeZone find(String name) {
    SqlTimeZone zone = ZoneAbbreviations.find(name);
    zone = zone != null ? zone : region(name);
    Matcher posix = POSIX.matcher(name);
    if (zone != null || !posix.matches()) {
      return zone;
    }
    long seconds = 0;
    for (int group = 4; group <= 6; group++) {
      String digits = posix.group(group);
      seconds = seconds * 60 + (digits == null ? 0 : Integer.parseInt(digits));
    }
    return new SqlTimeZone(
        name.toUpperCase(Locale.ROOT), offset(posix.group(3).equals("-") ? seconds : -seconds));
  }

  private static @Nullable SqlTimeZone region(String name) {
    String id = REGIONS.get().get(name);
    return id == null ? null : SqlTimeZone.of(ZoneId.of(id));
  }

  private static ZoneOffset offset(long seconds) {
    if (seconds > ZoneOffset.MAX.getTotalSeconds() || seconds < ZoneOffset.MIN.getTotalSeconds()) {
      throw Diagnostic.unsupported("a time zone more than 18 hours from UTC").toException();
    }
    return ZoneOffset.ofTotalSeconds((int) seconds);
  }

  private static DurocException unknown(String name) {
    if (POSIX_WITH_SAVING.matcher(name).matches()) {
      return Diagnostic.unsupported("a time zone with its own rules for daylight saving")
          .fix("name a region, such as `America/Chicago`")
          .toException();
    }
    return Diagnostic.error(ErrorCode.BAD_VALUE, "no time zone named `" + name + "`")
        .fix(
            SpellingSuggester.suggest(
                name, REGIONS.get().keySet(), "write `UTC`, or a region such as `Europe/Paris`"))
        .toException();
  }

  private static Map<String, String> regions() {
    Map<String, String> ids = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    ZoneId.getAvailableZoneIds().forEach(id -> ids.put(id, id));
    return ids;
  }
}
