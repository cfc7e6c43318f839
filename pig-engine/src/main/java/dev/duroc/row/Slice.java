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

  /** Points at up to {@code count} characters of some UTF-8, after the first {@code skipped}. */
  public Slice setToCharacters(Slice text, long skipped, long count) {
    int start = text.after(text.from, skipped);
    return set(text.bytes, start, text.after(start, count) - start);
  }

  private int after(int start, long characters) {
    int at = start;
    for (long left = characters; left > 0 && at < from + length; left--) {
      do {
        at++;
      } while (at < from + length && (bytes[at] & 0xC0) == 0x80);
    }
    return at;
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

  /** Returns 0 if the slices are equal, and otherwise 1. */
  public int differsFrom(Slice other) {
    return sameAs(other.bytes, other.from, other.length) ? 0 : 1;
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
