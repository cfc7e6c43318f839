package dev.duroc.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the blocks of a bzip2 file from any byte offset, and decompresses each independently.
 *
 * <p>A 48-bit marker, which may start at any bit, opens each block and ends each stream. A block is
 * decompressed as a stream of its own, which verifies its checksum. Compressed data contains a
 * marker by chance about once in 17 TB, so a segment that fails to decompress is retried joined to
 * the next.
 */
final class Bzip2Blocks {
  private static final long BLOCK_MARKER = 0x314159265359L;
  private static final long END_OF_STREAM_MARKER = 0x177245385090L;
  private static final int MARKER_BITS = 48;
  private static final int CHECKSUM_BITS = 32;
  private static final Bits HEADER = Bits.of("BZh9".getBytes(US_ASCII), 0, 32);

  private static final int MAX_BLOCK_BYTES = 4 << 20;
  private static final int READ_BYTES = 64 << 10;

  /** The decompressed {@code text} of the block whose first bit is at {@code offset}. */
  static final class Block {
    final long offset;
    final byte[] text;

    Block(long offset, byte[] text) {
      this.offset = offset;
      this.text = text;
    }
  }

  private record Bits(BigInteger value, int length) {
    static Bits of(byte[] bytes, int from, int to) {
      int count = (to + 7) / 8;
      return new Bits(new BigInteger(1, bytes, 0, count), 8 * count).slice(from, to);
    }

    Bits slice(int from, int to) {
      BigInteger head = value.shiftRight(length - to);
      return new Bits(head.xor(head.shiftRight(to - from).shiftLeft(to - from)), to - from);
    }

    Bits concat(Bits more) {
      return new Bits(value.shiftLeft(more.length).or(more.value), length + more.length);
    }

    boolean startsWith(long marker) {
      return length >= MARKER_BITS && value.shiftRight(length - MARKER_BITS).longValue() == marker;
    }
  }

  /** The bits from one marker to the next. */
  private record Segment(long offset, Bits bits, boolean last) {}

  private final InputStream stored;
  private final byte[] window = new byte[MAX_BLOCK_BYTES];
  private long windowOffset;
  private int filled;
  private int scanned;
  private int firstBit;
  private long recentBits = -1;
  private @Nullable Segment lookahead;

  /**
   * Whether the segment {@link #lookahead} may start at a false marker, inside a block that starts
   * earlier.
   */
  private boolean mayBeFalseMarker;

  /** Reads from {@code stored}, which is positioned at {@code offset} in the file. */
  Bzip2Blocks(InputStream stored, long offset) throws IOException {
    this.stored = stored;
    windowOffset = offset;
    mayBeFalseMarker = offset > 0;
    Segment beforeFirstMarker = scan();
    if (offset == 0 && beforeFirstMarker.bits.length != HEADER.length) {
      throw new IOException("it is not in the bzip2 format");
    }
    lookahead = beforeFirstMarker.last ? null : scan();
  }

  /**
   * Returns the next block, or null after the last. A damaged first block is skipped, because the
   * reader of the preceding blocks continues into it and reports the error.
   */
  @Nullable Block next() throws IOException {
    while (lookahead != null) {
      Segment segment = lookahead;
      boolean mayBeFalseStart = mayBeFalseMarker;
      mayBeFalseMarker = false;
      lookahead = segment.last ? null : scan();
      if (endsStream(segment)) {
        continue;
      }
      byte[] text = segment.last ? null : decompress(segment.bits);
      if (text == null && lookahead != null && !lookahead.last) {
        text = decompress(segment.bits.concat(lookahead.bits));
        lookahead = text == null ? lookahead : scan();
      }
      if (text != null) {
        return new Block(segment.offset, text);
      } else if (!mayBeFalseStart) {
        throw damaged(segment.offset);
      }
    }
    return null;
  }

  /**
   * Whether a segment consists of a stream's trailer, its padding, and the header of the next
   * stream, if any.
   */
  private static boolean endsStream(Segment segment) {
    Bits bits = segment.bits;
    int end = bits.length - (segment.last ? 0 : HEADER.length);
    int padding = end - MARKER_BITS - CHECKSUM_BITS;
    // The last byte of a header is the block size, which may vary.
    return bits.startsWith(END_OF_STREAM_MARKER)
        && padding >= 0
        && padding < Byte.SIZE
        && (segment.last || bits.slice(end, end + 24).equals(HEADER.slice(0, 24)));
  }

  /** Returns the decompressed text of a block, or null if the bits are not a valid block. */
  private static byte @Nullable [] decompress(Bits block) {
    if (!block.startsWith(BLOCK_MARKER) || block.length < MARKER_BITS + CHECKSUM_BITS) {
      return null;
    }
    Bits stream =
        HEADER
            .concat(block)
            .concat(new Bits(BigInteger.valueOf(END_OF_STREAM_MARKER), MARKER_BITS))
            .concat(block.slice(MARKER_BITS, MARKER_BITS + CHECKSUM_BITS));
    byte[] padded = stream.value.shiftLeft(-stream.length & 7).toByteArray();
    try (InputStream text = new BZip2CompressorInputStream(new ByteArrayInputStream(padded))) {
      return text.readAllBytes();
    } catch (IOException notABlock) {
      return null;
    }
  }

  /** Consumes the bits up to the next marker, or to the end of the file. */
  private Segment scan() throws IOException {
    while (scanned < filled || fill()) {
      recentBits = (recentBits << 8) | Byte.toUnsignedLong(window[scanned++]);
      for (int spare = 7; spare >= 0; spare--) {
        long bits = (recentBits >>> spare) & ((1L << MARKER_BITS) - 1);
        if (bits == BLOCK_MARKER || bits == END_OF_STREAM_MARKER) {
          return take(8 * scanned - spare - MARKER_BITS, /* last= */ false);
        }
      }
    }
    return take(8 * filled, /* last= */ true);
  }

  private boolean fill() throws IOException {
    if (filled == window.length) {
      throw damaged(windowOffset);
    }
    int count = stored.readNBytes(window, filled, Math.min(READ_BYTES, window.length - filled));
    filled += count;
    return count > 0;
  }

  private Segment take(int endBit, boolean last) {
    Segment segment = new Segment(windowOffset, Bits.of(window, firstBit, endBit), last);
    int done = endBit / 8;
    System.arraycopy(window, done, window, 0, filled - done);
    windowOffset += done;
    filled -= done;
    scanned -= done;
    firstBit = endBit % 8;
    return segment;
  }

  private static IOException damaged(long offset) {
    return new IOException("its bzip2 block at byte " + offset + " is damaged or cut short");
  }
}
