package dev.duroc.runtime;

import java.io.Serializable;
import org.joda.time.DateTimeZone;

/**
 * The time as every task of a run sees it.
 *
 * @param zone that of a datetime that names none
 */
public record QueryClock(DateTimeZone zone, long startMillis) implements Serializable {
  public static QueryClock now(DateTimeZone zone) {
    return new QueryClock(zone, System.currentTimeMillis());
  }
}
