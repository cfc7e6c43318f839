package dev.duroc.value;

import java.io.Serializable;
import java.time.Instant;

/**
 * The state of the session on which SQL's dates and times depend.
 *
 * @param zone the session's time zone
 * @param start the instant at which the statement began, as in {@link Timestamps}
 */
public record SqlClock(SqlTimeZone zone, long start) implements Serializable {
  public static SqlClock now(SqlTimeZone zone) {
    return new SqlClock(zone, Timestamps.of(Instant.now()));
  }

  /** The local time at which the statement began. */
  public long localStart() {
    return zone.toLocal(start);
  }
}
