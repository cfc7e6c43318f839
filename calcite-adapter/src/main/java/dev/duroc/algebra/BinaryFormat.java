package dev.duroc.algebra;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The formats whose files carry their own schema. */
public enum BinaryFormat {
  PARQUET("Parquet"),
  ORC("ORC"),
  AVRO("Avro");

  private final String label;

  BinaryFormat(String label) {
    this.label = label;
  }

  /** Finds a format by its name or its extension, in any case. */
  public static Optional<BinaryFormat> named(String name) {
    return Stream.of(values()).filter(format -> format.name().equalsIgnoreCase(name)).findFirst();
  }

  /** The extension of its files, with no dot. */
  public String extension() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return label;
  }
}
