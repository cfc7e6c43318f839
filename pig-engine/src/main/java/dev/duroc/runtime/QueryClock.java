package dev.duroc.runtime;

import dev.duroc.value.SqlClock;
import dev.duroc.value.Timestamps;
import java.io.Serializable;
import org.joda.time.DateTimeZone;

/**
 * The start time and time zones that all tasks of an execution share.
 *
 * @param zone the zone of Pig's datetimes that do not specify one
 */
public record QueryClock(DateTimeZone zone, SqlClock sql) implements Serializable {
  public long startMillis() {
    return Timestamps.toMillis(sql.statementStart());
  }
}
