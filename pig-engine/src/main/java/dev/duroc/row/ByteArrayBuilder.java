package dev.duroc.row;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.util.Arrays;

/** A byte array that grows as it is written. */
public class ByteArrayBuilder {
  private static final int MAX_BYTES = 1 << 30;

  private final Slice view = new Slice();
  private byte[] bytes = new byte[64];
  private int size;

  public final byte[] bytes() {
    return bytes;
  }

  public final int size() {
    return size;
  }

  public final void clear() {
    size = 0;
  }

  /** Returns a view of everything written, which is valid until the next write. */
  public final Slice slice() {
    return view.set(bytes, 0, size);
  }

  public final byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Adds {@code length} bytes for the caller to fill, and returns where they start. */
  public final int extend(int length) {
    reserve(length);
    int start = size;
    size += length;
    return start;
  }

  /** Ensures capacity for at least {@code length} more bytes. */
  public final void reserve(int length) {
    if (length > bytes.length - size) {
      grow(length);
    }
  }

  public final void putByte(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
  }

  public final void putInt(int value) {
    int at = extend(Integer.BYTES);
    ByteArrays.putInt(bytes, at, value);
  }

  public final void putLong(long value) {
    int at = extend(Long.BYTES);
    ByteArrays.putLong(bytes, at, value);
  }

  public final void put(byte[] source, int from, int length) {
    int at = extend(length);
    System.arraycopy(source, from, bytes, at, length);
  }

  public final void put(Slice source) {
    put(source.bytes(), source.from(), source.length());
  }

  private void grow(int length) {
    if (length > MAX_BYTES - size) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "a row is larger than 1 GB")
          .because("a row that is sorted, joined or written is held in one piece, bags included")
          .fix("FLATTEN or aggregate its bags first")
          .toException();
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(size + length, 2L * size)));
  }
}
