package dev.duroc.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;

/**
 * A mutable view of a range of bytes. A string stays a slice of UTF-8 from the scanner to the
 * output, and is decoded to a String only where a function needs one. A slice is valid until its
 * owner moves to the next row.
 */
public final class Slice {
  private byte[] bytes = new byte[0];
  private int from;
  private int length;

  public static Slice of(String text) {
    return new Slice().encode(text);
  }

  @CanIgnoreReturnValue
  public Slice set(byte[] newBytes, int newFrom, int newLength) {
    // Storing a reference costs a GC write barrier, and the array is nearly always the same.
    if (bytes != newBytes) {
      bytes = newBytes;
    }
    from = newFrom;
    length = newLength;
    return this;
  }

  @CanIgnoreReturnValue
  public Slice encode(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return set(encoded, 0, encoded.length);
  }

  public byte[] bytes() {
    return bytes;
  }

  public int from() {
    return from;
  }

  public int length() {
    return length;
  }

  public int compareWith(Slice other) {
    return ByteArrays.compare(bytes, from, length, other.bytes, other.from, other.length);
  }

  public boolean sameAs(byte[] other, int otherFrom, int otherLength) {
    return length == otherLength
        && ByteArrays.compare(bytes, from, length, other, otherFrom, otherLength) == 0;
  }

  @Override
  public String toString() {
    return new String(bytes, from, length, UTF_8);
  }
}
