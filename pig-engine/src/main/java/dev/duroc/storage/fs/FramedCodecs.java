package dev.duroc.storage.fs;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import com.google.common.primitives.Ints;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyHadoopStreams;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorOutputStream;

/**
 * Zstandard, Snappy and LZ4. The last two each have a framing of Hadoop's, which starts with a
 * length, and one of their own tools, which starts with a magic number. The libraries load only
 * with this class.
 */
final class FramedCodecs {
  private static final int MAGIC_BYTES = 10;

  /** Hadoop's blocks are 256 KB unless it is configured otherwise. */
  private static final int MAX_BLOCK_BYTES = 64 << 20;

  private FramedCodecs() {}

  static InputStream decompress(CompressionCodec codec, BufferedInputStream stored)
      throws IOException {
    if (codec == CompressionCodec.ZSTD) {
      return new ZstdInputStreamNoFinalizer(withLastByteAlone(stored));
    }
    stored.mark(MAGIC_BYTES);
    byte[] head = stored.readNBytes(MAGIC_BYTES);
    stored.reset();
    if (FramedSnappyCompressorInputStream.matches(head, head.length)) {
      return new FramedSnappyCompressorInputStream(stored);
    } else if (FramedLZ4CompressorInputStream.matches(head, head.length)) {
      return new FramedLZ4CompressorInputStream(stored, /* decompressConcatenated= */ true);
    } else if (head.length < Integer.BYTES
        || Integer.compareUnsigned(Ints.fromByteArray(head), MAX_BLOCK_BYTES) > 0) {
      throw new IOException("it has neither Hadoop's framing nor the standard one");
    }
    return reportingDamage(
        codec == CompressionCodec.LZ4
            ? new Lz4HadoopStreams().createInputStream(stored)
            : new SnappyHadoopStreams().createInputStream(stored));
  }

  static OutputStream compress(CompressionCodec codec, OutputStream stored, boolean forHadoop)
      throws IOException {
    if (codec == CompressionCodec.ZSTD) {
      return new ZstdOutputStreamNoFinalizer(stored).setChecksum(true);
    } else if (codec == CompressionCodec.LZ4) {
      return forHadoop
          ? new Lz4HadoopStreams().createOutputStream(stored)
          : new LZ4FrameOutputStream(
              stored,
              LZ4FrameOutputStream.BLOCKSIZE.SIZE_256KB,
              LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE,
              LZ4FrameOutputStream.FLG.Bits.CONTENT_CHECKSUM);
    }
    return codec == CompressionCodec.SNAPPY
        ? new SnappyHadoopStreams().createOutputStream(stored)
        : new FramedSnappyCompressorOutputStream(stored);
  }

  /**
   * The library notices that a frame is cut short only if it has read input since the last one
   * ended.
   */
  private static InputStream withLastByteAlone(InputStream stored) {
    return new PushbackInputStream(stored) {
      @Override
      public int read(byte[] target, int from, int length) throws IOException {
        int count = super.read(target, from, length);
        if (count > 1) {
          unread(target[from + --count]);
        }
        return count;
      }
    };
  }

  /** The library reports a damaged block with unchecked exceptions. */
  private static InputStream reportingDamage(InputStream blocks) {
    return new FilterInputStream(blocks) {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] target, int from, int length) throws IOException {
        try {
          return in.read(target, from, length);
        } catch (MalformedInputException
            | IllegalArgumentException
            | IndexOutOfBoundsException
            | NegativeArraySizeException e) {
          throw new IOException("a block is damaged", e);
        }
      }
    };
  }
}
