package dev.duroc.value;

import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.joda.time.DateTimeZone;

/**
 * A time zone, which converts between instants and local {@link Timestamps}.
 *
 * @param name the name that SHOW prints
 * @param abbreviated whether the name is one of the region's abbreviations, which means the offset
 *     that it last had, whatever the region's clocks show
 */
public record SqlTimeZone(String name, ZoneId id, boolean abbreviated) implements Serializable {
  public static final SqlTimeZone UTC = new SqlTimeZone("UTC", ZoneOffset.UTC);

  public SqlTimeZone(String name, ZoneId id) {
    this(name, id, false);
  }

  public static SqlTimeZone of(ZoneId id) {
    return new SqlTimeZone(id.getId(), id);
  }

  public boolean isUtc() {
    return id.normalized().equals(ZoneOffset.UTC);
  }

  /** The seconds east of UTC at an instant. */
  public int offsetAt(long instant) {
    if (id instanceof ZoneOffset fixed) {
      return fixed.getTotalSeconds();
    }
    Instant time = Instant.ofEpochSecond(Math.floorDiv(instant, MICROS_PER_SECOND));
    return abbreviated
        ? offsetOfAbbreviation(time.toEpochMilli())
        : id.getRules().getOffset(time).getTotalSeconds();
  }

  /** Before an abbreviation's first use, it has the offset of that use. */
  private int offsetOfAbbreviation(long millis) {
    DateTimeZone region = DateTimeZone.forID(id.getId());
    long time = millis;
    while (!name.equals(region.getNameKey(time)) && region.previousTransition(time) < time) {
      time = region.previousTransition(time);
    }
    while (!name.equals(region.getNameKey(time)) && region.nextTransition(time) > time) {
      time = region.nextTransition(time);
    }
    return region.getOffset(time) / 1000;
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
    if (!Timestamps.isFinite(local)) {
      return local;
    }
    long instant = local - offsetOfLocal(local).getTotalSeconds() * MICROS_PER_SECOND;
    return Timestamps.of(0, abbreviated ? local - offsetAt(instant) * MICROS_PER_SECOND : instant);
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
