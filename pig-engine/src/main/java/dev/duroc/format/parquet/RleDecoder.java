package dev.duroc.format.parquet;

import static com.google.common.base.Preconditions.checkArgument;

import dev.duroc.row.ByteArrays;
import java.util.Arrays;

/**
 * Decodes Parquet's hybrid of run lengths and bit packing, which holds levels and the ids of a
 * dictionary's values.
 */
final class RleDecoder {
  private static final int GROUP_VALUES = 8;

  private byte[] bytes = {};
  private int position;
  private int end;
  private int bitWidth;

  private int remaining;
  private boolean packed;
  private int repeated;
  private long bit;

  /** Starts on a range, which {@link PageStream#PADDING} must follow. */
  void start(byte[] source, int from, int to, int width) {
    checkArgument(width >= 0 && width <= Integer.SIZE, "a page has ids of %s bits", width);
    bytes = source;
    position = from;
    end = to;
    bitWidth = width;
    remaining = 0;
  }

  /** Skips some values if they are one run of a given value, and returns whether they are. */
  boolean skipRun(int value, int count) {
    while (remaining == 0) {
      nextRun();
    }
    boolean found = !packed && repeated == value && remaining >= count;
    remaining -= found ? count : 0;
    return found;
  }

  void read(int[] values, int count) {
    for (int done = 0; done < count; ) {
      if (remaining == 0) {
        nextRun();
      }
      int to = done + Math.min(remaining, count - done);
      if (packed) {
        unpack(values, done, to);
      } else {
        Arrays.fill(values, done, to, repeated);
      }
      remaining -= to - done;
      done = to;
    }
  }

  private void unpack(int[] values, int from, int to) {
    byte[] source = bytes;
    int width = bitWidth;
    long mask = (1L << width) - 1;
    long at = bit;
    for (int i = from; i < to; i++, at += width) {
      values[i] = (int) ((ByteArrays.getLong(source, (int) (at >>> 3)) >>> (at & 7)) & mask);
    }
    bit = at;
    checkArgument(at <= (long) end * Byte.SIZE, "a page ends too soon");
  }

  private void nextRun() {
    int header = 0;
    for (int shift = 0; ; shift += 7) {
      checkArgument(position < end && shift < Integer.SIZE, "a page ends too soon");
      byte next = bytes[position++];
      header |= (next & 0x7f) << shift;
      if (next >= 0) {
        break;
      }
    }
    packed = (header & 1) != 0;
    int length = header >>> 1;
    if (packed) {
      remaining = Math.multiplyExact(length, GROUP_VALUES);
      bit = (long) position * Byte.SIZE;
      position = Math.addExact(position, Math.multiplyExact(length, bitWidth));
    } else {
      remaining = length;
      repeated = (int) (ByteArrays.getLong(bytes, position) & ((1L << bitWidth) - 1));
      position += (bitWidth + Byte.SIZE - 1) / Byte.SIZE;
    }
  }
}
