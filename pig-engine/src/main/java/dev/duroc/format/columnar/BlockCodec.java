package dev.duroc.format.columnar;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import java.util.Locale;

/** The compression within a file that Duroc writes. */
public enum BlockCodec {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  ZSTD,
  LZ4;

  /** The keys of TBLPROPERTIES with which Hive and Spark choose a codec. */
  public static final ImmutableList<String> PROPERTIES =
      ImmutableList.of("parquet.compression", "orc.compress", "avro.output.codec");

  /** Finds a codec by the name that Hive, Spark or DuckDB gives it. */
  public static BlockCodec named(String name, Span span) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "none", "null", "uncompressed" -> UNCOMPRESSED;
      case "snappy" -> SNAPPY;
      case "gzip", "zlib", "deflate" -> GZIP;
      case "zstd", "zstandard" -> ZSTD;
      case "lz4", "lz4_raw" -> LZ4;
      default ->
          throw Diagnostic.unsupported("the compression `" + name + "`")
              .at(span)
              .fix("write snappy, zstd, gzip, lz4 or none")
              .toException();
    };
  }
}
