package dev.duroc.value;

import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * A time zone, which converts between instants and local {@link Timestamps}.
 *
 * @param name the name that SHOW prints
 */
public record SqlTimeZone(String name, ZoneId id) implements Serializable {
  public static final SqlTimeZone UTC = new SqlTimeZone("UTC", ZoneOffset.UTC);

  public static SqlTimeZone of(ZoneId id) {
    return new SqlTimeZone(id.getId(), id);
  }

  public boolean isUtc() {
    return id.normalized().equals(ZoneOffset.UTC);
  }

  /** The seconds east of UTC at an instant. */
  public int offsetAt(long instant) {
    return id instanceof ZoneOffset fixed
        ? fixed.getTotalSeconds()
        : id.getRules()
            .getOffset(Instant.ofEpochSecond(Math.floorDiv(instant, MICROS_PER_SECOND)))
            .getTotalSeconds();
  }

  public long toLocal(long instant) {
    return Timestamps.isFinite(instant)
        ? Timestamps.of(0, instant + offsetAt(instant) * MICROS_PER_SECOND)
        : instant;
  }

  /**
   * Returns the instant of a local time. As in PostgreSQL, a time that the clocks skip or repeat
   * takes the later of its two possible instants.
   */
  public long toInstant(long local) {
    return Timestamps.isFinite(local)
        ? Timestamps.of(0, local - offsetOfLocal(local).getTotalSeconds() * MICROS_PER_SECOND)
        : local;
  }

  private ZoneOffset offsetOfLocal(long local) {
    if (id instanceof ZoneOffset fixed) {
      return fixed;
    }
    LocalDateTime time = Timestamps.toLocalDateTime(local);
    ZoneRules rules = id.getRules();
    ZoneOffsetTransition change = rules.getTransition(time);
    if (change == null) {
      return rules.getOffset(time);
    }
    return change.isGap() ? change.getOffsetBefore() : change.getOffsetAfter();
  }
}
