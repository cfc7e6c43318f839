package dev.duroc.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Pig's bytearray: the raw bytes of a field from a file, before it is given a type. */
public final class Bytes implements Comparable<Bytes>, Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] content;

  /** Takes ownership of {@code content}, which the caller must not change afterwards. */
  public Bytes(byte[] content) {
    this.content = content;
  }

  public static Bytes copyOf(byte[] source, int from, int to) {
    return new Bytes(Arrays.copyOfRange(source, from, to));
  }

  public static Bytes of(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  /** The backing array, not a copy. */
  public byte[] array() {
    return content;
  }

  public int length() {
    return content.length;
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(content, other.content);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes bytes && Arrays.equals(content, bytes.content);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(content);
  }

  /** The bytes decoded as UTF-8. */
  @Override
  public String toString() {
    return new String(content, UTF_8);
  }
}
