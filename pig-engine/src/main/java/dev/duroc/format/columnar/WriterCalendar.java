package dev.duroc.format.columnar;

import dev.duroc.value.Timestamps;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/** What the metadata of a Parquet or Avro file says about how Hive or Spark counted its times. */
public record WriterCalendar(Map<String, String> metadata) {
  /** Unless a file has these keys, Hive counts its days before 1582 in the Julian calendar. */
  public static final String PARQUET_PROLEPTIC = "writer.date.proleptic";

  public static final String AVRO_PROLEPTIC = "writer.proleptic";

  /** The zone from which Hive converted local times to UTC. */
  public static final String HIVE_ZONE = "writer.time.zone";

  public boolean isSparks() {
    return metadata.keySet().stream().anyMatch(key -> key.startsWith("org.apache.spark."));
  }

  public boolean isHives() {
    return metadata.containsKey(HIVE_ZONE);
  }

  /**
   * Whether days before 1582 were counted in the Julian calendar, for what Spark calls DateTime or
   * INT96.
   */
  public boolean isHybrid(String kind) {
    return metadata.containsKey("org.apache.spark.legacy" + kind)
        || metadata.getOrDefault("org.apache.spark.version", "").startsWith("2.")
        || "false".equals(metadata.getOrDefault(PARQUET_PROLEPTIC, metadata.get(AVRO_PROLEPTIC)));
  }

  /** Returns the function that undoes Hive's conversion of local times to UTC. */
  public LongUnaryOperator toLocalTime() {
    ZoneId zone = ZoneId.of(metadata.getOrDefault(HIVE_ZONE, "UTC"), ZoneId.SHORT_IDS).normalized();
    return zone.equals(ZoneOffset.UTC)
        ? LongUnaryOperator.identity()
        : micros ->
            Timestamps.of(
                Timestamps.toLocalDateTime(micros)
                    .atOffset(ZoneOffset.UTC)
                    .atZoneSameInstant(zone)
                    .toLocalDateTime());
  }
}
