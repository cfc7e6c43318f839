package dev.duroc.value;

import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A time zone as SQL names it. */
public record SqlTimeZone(String name, ZoneId id) implements Serializable {
  public static final SqlTimeZone UTC = new SqlTimeZone("UTC", ZoneOffset.UTC);
}
