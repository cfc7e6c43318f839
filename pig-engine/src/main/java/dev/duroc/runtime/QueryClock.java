package dev.duroc.runtime;

import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.io.Serializable;
import org.joda.time.DateTimeZone;

/**
 * The start time and time zones that all tasks of an execution share.
 *
 * @param zone the zone of Pig's datetimes that do not specify one
 */
public record QueryClock(DateTimeZone zone, SqlClock sql) implements Serializable {
  public static QueryClock now(DateTimeZone zone, SqlTimeZone sqlZone) {
    return new QueryClock(zone, SqlClock.now(sqlZone));
  }

  public long startMillis() {
    return Timestamps.toMillis(sql.start());
  }
}
