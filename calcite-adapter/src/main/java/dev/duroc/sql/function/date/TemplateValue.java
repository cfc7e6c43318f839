package dev.duroc.sql.function.date;

import static dev.duroc.value.Timestamps.MICROS_PER_DAY;
import static dev.duroc.value.Timestamps.MICROS_PER_HOUR;
import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;

import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sqltype.TimeZones;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import org.jspecify.annotations.Nullable;

/** A timestamp or an interval, as the fields that a {@link DateTemplate} prints. */
interface TemplateValue {
  long get(TemporalField field);

  /** The century, which {@code java.time} has no field for. */
  long century();

  /** The abbreviation of the zone, or the empty string. */
  String zoneName();

  /** A local time, with its zone if it is that of an instant. */
  record OfTimestamp(LocalDateTime time, @Nullable SqlTimeZone zone, long instant)
      implements TemplateValue {
    static OfTimestamp local(long timestamp) {
      return new OfTimestamp(Timestamps.toLocalDateTime(timestamp), null, 0);
    }

    static OfTimestamp in(SqlTimeZone zone, long instant) {
      return new OfTimestamp(Timestamps.toLocalDateTime(zone.toLocal(instant)), zone, instant);
    }

    @Override
    public long get(TemporalField field) {
      if (field == ChronoField.OFFSET_SECONDS) {
        return zone == null ? 0 : zone.offsetAt(instant);
      }
      long value = time.getLong(field);
      boolean year = field == ChronoField.YEAR || field == IsoFields.WEEK_BASED_YEAR;
      return year && value <= 0 ? 1 - value : value;
    }

    @Override
    public long century() {
      return ExtractFunctions.withoutZero(Math.floorDiv(time.getYear() + 99, 100));
    }

    @Override
    public String zoneName() {
      return zone == null ? "" : TimeZones.abbreviation(zone, instant);
    }
  }

  /** An interval, or a time as the interval since midnight. */
  record OfInterval(Interval interval) implements TemplateValue {
    @Override
    public long get(TemporalField field) {
      long micros = interval.micros();
      if (field == ChronoField.YEAR) {
        return interval.months() / 12;
      } else if (field == ChronoField.MONTH_OF_YEAR) {
        return interval.months() % 12;
      } else if (field == ChronoField.DAY_OF_MONTH) {
        return interval.days();
      } else if (field == ChronoField.HOUR_OF_DAY || field == ChronoField.SECOND_OF_DAY) {
        return micros / MICROS_PER_SECOND / field.getBaseUnit().getDuration().toSeconds();
      } else if (field == ChronoField.AMPM_OF_DAY) {
        return micros % MICROS_PER_DAY >= 12 * MICROS_PER_HOUR ? 1 : 0;
      } else if (field == ChronoField.CLOCK_HOUR_OF_AMPM) {
        long hour = micros / MICROS_PER_HOUR % 12;
        return hour == 0 ? 12 : hour;
      } else if (!field.isTimeBased()) {
        throw FunctionErrors.badArgument("an interval or a time has no " + field);
      }
      long size = Timestamps.toLocalDateTime(Math.abs(micros % MICROS_PER_DAY)).getLong(field);
      return micros < 0 ? -size : size;
    }

    @Override
    public long century() {
      return interval.months() / 1200;
    }

    @Override
    public String zoneName() {
      throw FunctionErrors.badArgument("an interval or a time has no time zone");
    }
  }
}
