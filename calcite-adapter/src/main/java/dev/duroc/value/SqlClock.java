package dev.duroc.value;

import java.io.Serializable;
import java.time.Instant;

/**
 * The state of the session on which SQL's dates and times depend.
 *
 * @param zone the session's time zone
 * @param start the instant at which the transaction began, as in {@link Timestamps}
 * @param statementStart the instant at which the statement began
 */
public record SqlClock(SqlTimeZone zone, long start, long statementStart) implements Serializable {
  /** The clock of a statement that begins now, in a transaction of its own. */
  public static SqlClock now(SqlTimeZone zone) {
    long now = Timestamps.of(Instant.now());
    return new SqlClock(zone, now, now);
  }

  /** The local time at which the transaction began. */
  public long localStart() {
    return zone.toLocal(start);
  }
}
