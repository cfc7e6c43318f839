package dev.duroc.row;

/**
 * A key condensed into two 64-bit words. With the length, they identify a key of up to {@link
 * #EXACT_BYTES} exactly, so a hash table can compare such keys without another memory access.
 */
public final class CompactKey {
  public static final int EXACT_BYTES = 2 * Long.BYTES;

  private long first;
  private long second;

  /** Condenses a key into this object, and returns its hash. */
  public long read(Slice key) {
    byte[] bytes = key.bytes();
    int from = key.from();
    int length = key.length();
    if (length >= Long.BYTES) {
      int last = from + length - Long.BYTES;
      first = ByteArrays.getLong(bytes, from);
      second = ByteArrays.getLong(bytes, last);
      for (int at = from + Long.BYTES; at < last; at += Long.BYTES) {
        first = ByteArrays.mix(first) ^ ByteArrays.getLong(bytes, at);
      }
    } else if (length >= Integer.BYTES) {
      first = ByteArrays.getInt(bytes, from);
      second = ByteArrays.getInt(bytes, from + length - Integer.BYTES);
    } else {
      first = length == 0 ? 0 : (bytes[from] << Byte.SIZE) | (bytes[from + length - 1] & 0xFF);
      second = length == 0 ? 0 : bytes[from + length / 2];
    }
    return hash(first, second, length);
  }

  public static long hash(long first, long second, int length) {
    return ByteArrays.mix(ByteArrays.mix(ByteArrays.mix(first + length) ^ second));
  }

  public long first() {
    return first;
  }

  public long second() {
    return second;
  }
}
