package dev.duroc.format.parquet;

import com.github.luben.zstd.Zstd;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.row.ByteArrays;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.lzo.LzoHadoopStreams;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Decompresses pages from one array into another. */
final class PageCodecs {
  private PageCodecs() {}

  /** Returns the number of bytes that it made, which is at most {@code size}. */
  static int decompress(
      CompressionCodecName codec,
      byte[] source,
      int from,
      int length,
      byte[] target,
      int to,
      int size)
      throws IOException {
    InputStream stream = new ByteArrayInputStream(source, from, length);
    return switch (codec) {
      case SNAPPY -> new SnappyDecompressor().decompress(source, from, length, target, to, size);
      case ZSTD -> (int) Zstd.decompressByteArray(target, to, size, source, from, length);
      case LZ4_RAW -> new Lz4Decompressor().decompress(source, from, length, target, to, size);
      // Writers disagree on LZ4: Hadoop's frames start with a length, and early Arrow wrote none.
      case LZ4 ->
          Integer.compareUnsigned(Integer.reverseBytes(ByteArrays.getInt(source, from)), size) <= 0
              ? read(new Lz4HadoopStreams(size).createInputStream(stream), target, to, size)
              : decompress(CompressionCodecName.LZ4_RAW, source, from, length, target, to, size);
      case LZO -> read(new LzoHadoopStreams(size).createInputStream(stream), target, to, size);
      case GZIP -> read(new GZIPInputStream(stream, Math.max(1, length)), target, to, size);
      default ->
          throw Diagnostic.unsupported("Parquet that is compressed with " + codec)
              .fix("write it with Snappy or Zstandard")
              .toException();
    };
  }

  private static int read(InputStream content, byte[] target, int to, int size) throws IOException {
    try (content) {
      return content.readNBytes(target, to, size);
    }
  }
}
