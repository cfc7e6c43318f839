package dev.duroc.runtime;

import java.io.Serializable;
import org.joda.time.DateTimeZone;

/**
 * The start time and time zone that all tasks of an execution share.
 *
 * @param zone the zone of datetimes that do not specify one
 */
public record QueryClock(DateTimeZone zone, long startMillis) implements Serializable {
  public static QueryClock now(DateTimeZone zone) {
    return new QueryClock(zone, System.currentTimeMillis());
  }
}
