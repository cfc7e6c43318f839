package dev.duroc.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the blocks of a bzip2 file from any byte on, and decompresses each by itself.
 *
 * <p>A mark of 48 bits, which may start at any bit, opens each block and ends each stream. A block
 * is decompressed as a stream of its own, which checks its sum. Compressed data holds a mark by
 * chance about once in 17 TB, so a piece that makes no sense is tried again joined to the next.
 */
final class Bzip2Blocks {
  private static final long OPENS_BLOCK = 0x314159265359L;
  private static final long ENDS_STREAM = 0x177245385090L;
  private static final int MARK_BITS = 48;
  private static final int SUM_BITS = 32;
  private static final Bits HEADER = Bits.of("BZh9".getBytes(US_ASCII), 0, 32);

  private static final int MOST_BLOCK_BYTES = 4 << 20;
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
      return new Bits(new BigInteger(1, bytes, 0, count), 8 * count).part(from, to);
    }

    Bits part(int from, int to) {
      BigInteger head = value.shiftRight(length - to);
      return new Bits(head.xor(head.shiftRight(to - from).shiftLeft(to - from)), to - from);
    }

    Bits then(Bits more) {
      return new Bits(value.shiftLeft(more.length).or(more.value), length + more.length);
    }

    boolean startsWith(long mark) {
      return length >= MARK_BITS && value.shiftRight(length - MARK_BITS).longValue() == mark;
    }
  }

  /** The bits from one mark to the next. */
  private record Piece(long offset, Bits bits, boolean last) {}

  private final InputStream stored;
  private final byte[] window = new byte[MOST_BLOCK_BYTES];
  private long windowOffset;
  private int filled;
  private int scanned;
  private int firstBit;
  private long recentBits = -1;
  private @Nullable Piece ahead;

  /** Whether the piece {@link #ahead} may follow a chance mark in a block that starts earlier. */
  private boolean doubtful;

  /** Reads from {@code stored}, which stands at {@code offset} of the file. */
  Bzip2Blocks(InputStream stored, long offset) throws IOException {
    this.stored = stored;
    windowOffset = offset;
    doubtful = offset > 0;
    Piece beforeFirstMark = scan();
    if (offset == 0 && beforeFirstMark.bits.length != HEADER.length) {
      throw new IOException("it is not in the bzip2 format");
    }
    ahead = beforeFirstMark.last ? null : scan();
  }

  /**
   * The next block, or null after the last. A damaged first block is passed over, since the reader
   * of the blocks before it reads on into it, and fails.
   */
  @Nullable Block next() throws IOException {
    while (ahead != null) {
      Piece piece = ahead;
      boolean mayBeChance = doubtful;
      doubtful = false;
      ahead = piece.last ? null : scan();
      if (endsStream(piece)) {
        continue;
      }
      byte[] text = piece.last ? null : decompress(piece.bits);
      if (text == null && ahead != null && !ahead.last) {
        text = decompress(piece.bits.then(ahead.bits));
        ahead = text == null ? ahead : scan();
      }
      if (text != null) {
        return new Block(piece.offset, text);
      } else if (!mayBeChance) {
        throw damaged(piece.offset);
      }
    }
    return null;
  }

  /** Whether a piece is the end of a stream, its padding, and the header of any that follows. */
  private static boolean endsStream(Piece piece) {
    Bits bits = piece.bits;
    int end = bits.length - (piece.last ? 0 : HEADER.length);
    int padding = end - MARK_BITS - SUM_BITS;
    // The last byte of a header is the size of its blocks.
    return bits.startsWith(ENDS_STREAM)
        && padding >= 0
        && padding < Byte.SIZE
        && (piece.last || bits.part(end, end + 24).equals(HEADER.part(0, 24)));
  }

  /** The text of a block, or null if these bits are not one. */
  private static byte @Nullable [] decompress(Bits block) {
    if (!block.startsWith(OPENS_BLOCK) || block.length < MARK_BITS + SUM_BITS) {
      return null;
    }
    Bits stream =
        HEADER
            .then(block)
            .then(new Bits(BigInteger.valueOf(ENDS_STREAM), MARK_BITS))
            .then(block.part(MARK_BITS, MARK_BITS + SUM_BITS));
    byte[] padded = stream.value.shiftLeft(-stream.length & 7).toByteArray();
    try (InputStream text = new BZip2CompressorInputStream(new ByteArrayInputStream(padded))) {
      return text.readAllBytes();
    } catch (IOException notABlock) {
      return null;
    }
  }

  /** Takes the bits up to the next mark, or else to the end of the file. */
  private Piece scan() throws IOException {
    while (scanned < filled || fill()) {
      recentBits = (recentBits << 8) | Byte.toUnsignedLong(window[scanned++]);
      for (int spare = 7; spare >= 0; spare--) {
        long bits = (recentBits >>> spare) & ((1L << MARK_BITS) - 1);
        if (bits == OPENS_BLOCK || bits == ENDS_STREAM) {
          return take(8 * scanned - spare - MARK_BITS, /* last= */ false);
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

  private Piece take(int endBit, boolean last) {
    Piece piece = new Piece(windowOffset, Bits.of(window, firstBit, endBit), last);
    int done = endBit / 8;
    System.arraycopy(window, done, window, 0, filled - done);
    windowOffset += done;
    filled -= done;
    scanned -= done;
    firstBit = endBit % 8;
    return piece;
  }

  private static IOException damaged(long offset) {
    return new IOException("its bzip2 block at byte " + offset + " is damaged or cut short");
  }
}
