package dev.duroc.storage.fs;

import dev.duroc.diagnostic.Diagnostic;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** The compression of a file. As in Pig, the file's extension determines it. */
public enum CompressionCodec {
  NONE(""),
  GZIP(".gz"),
  DEFLATE(".deflate"),
  BZIP2(".bz2"),
  ZSTD(".zst"),
  SNAPPY(".snappy"),
  /** Snappy in the framing of its own tools. */
  FRAMED_SNAPPY(".sz"),
  LZ4(".lz4");

  private static final int BUFFER = 1 << 16;

  private final String extension;

  CompressionCodec(String extension) {
    this.extension = extension;
  }

  public String extension() {
    return extension;
  }

  public static CompressionCodec of(FilePath path) {
    String extension = path.name().substring(Math.max(0, path.name().lastIndexOf('.')));
    return switch (extension) {
      case ".gz" -> GZIP;
      case ".bz2", ".bz" -> BZIP2;
      case ".deflate" -> DEFLATE;
      case ".zst" -> ZSTD;
      case ".snappy" -> SNAPPY;
      case ".sz" -> FRAMED_SNAPPY;
      case ".lz4" -> LZ4;
      case ".lzo", ".xz", ".zip" ->
          throw Diagnostic.unsupported("the compression of `" + path.name() + "`")
              .fix("use plain text, or `.gz`, `.bz2`, `.zst`, `.snappy` or `.lz4`")
              .toException();
      default -> NONE;
    };
  }

  /** Takes ownership of {@code stored}, and closes it if it is not in this compression format. */
  public InputStream decompress(InputStream stored) throws IOException {
    try {
      return switch (this) {
        case NONE -> stored;
        case DEFLATE -> HadoopDeflateStream.open(stored, BUFFER);
        case ZSTD, SNAPPY, FRAMED_SNAPPY, LZ4 ->
            FramedCodecs.decompress(this, new BufferedInputStream(stored, BUFFER));
        case GZIP -> gunzip(new BufferedInputStream(stored, BUFFER));
        case BZIP2 ->
            new BZip2CompressorInputStream(
                new BufferedInputStream(stored, BUFFER), /* decompressConcatenated= */ true);
      };
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  /**
   * Uses Commons Compress, because the JDK's reader would treat a damaged header of a later member
   * as the end of the file.
   */
  private static InputStream gunzip(BufferedInputStream stored) throws IOException {
    return GzipCompressorInputStream.builder()
        .setInputStream(stored)
        .setDecompressConcatenated(true)
        .setOnMemberEnd(member -> skipPadding(stored))
        .get();
  }

  /** Skips zero padding after the last member, which {@code gzip -t} also accepts. */
  private static void skipPadding(BufferedInputStream stored) throws IOException {
    stored.mark(1);
    int next = stored.read();
    if (next > 0) {
      stored.reset();
      return;
    }
    while (next == 0) {
      next = stored.read();
    }
    if (next > 0) {
      throw new IOException("there are zeros where a gzip member should start");
    }
  }

  /** Compresses a file that stands alone, so that the codec's own tool can read it. */
  public OutputStream compressForTools(OutputStream stored) throws IOException {
    return this == LZ4
        ? FramedCodecs.compress(
            this, new BufferedOutputStream(stored, BUFFER), /* forHadoop= */ false)
        : compress(stored);
  }

  /** Compresses a part file, as Hadoop does. */
  public OutputStream compress(OutputStream stored) throws IOException {
    return switch (this) {
      case ZSTD, SNAPPY, FRAMED_SNAPPY, LZ4 ->
          new BufferedOutputStream(
              FramedCodecs.compress(
                  this, new BufferedOutputStream(stored, BUFFER), /* forHadoop= */ true),
              BUFFER);
      case NONE -> new BufferedOutputStream(stored, BUFFER);
      case DEFLATE -> new DeflaterOutputStream(new BufferedOutputStream(stored, BUFFER));
      case GZIP -> new GZIPOutputStream(stored, BUFFER);
      case BZIP2 -> new BZip2CompressorOutputStream(new BufferedOutputStream(stored, BUFFER));
    };
  }
}
