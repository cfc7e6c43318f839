package dev.duroc.row;

/**
 * A key boiled down to two words and a length. For a key of up to {@link #EXACT_BYTES} these say
 * all that its bytes do, so a hash table can compare it without looking anywhere else.
 */
public final class KeyWords {
  public static final int EXACT_BYTES = 2 * Long.BYTES;

  private long first;
  private long second;

  /** Takes in a key, and returns its hash. */
  public long read(Slice key) {
    byte[] bytes = key.bytes();
    int from = key.from();
    int length = key.length();
    if (length >= Long.BYTES) {
      int last = from + length - Long.BYTES;
      first = Words.getLong(bytes, from);
      second = Words.getLong(bytes, last);
      for (int at = from + Long.BYTES; at < last; at += Long.BYTES) {
        first = Words.mix(first) ^ Words.getLong(bytes, at);
      }
    } else if (length >= Integer.BYTES) {
      first = Words.getInt(bytes, from);
      second = Words.getInt(bytes, from + length - Integer.BYTES);
    } else {
      first = length == 0 ? 0 : (bytes[from] << Byte.SIZE) | (bytes[from + length - 1] & 0xFF);
      second = length == 0 ? 0 : bytes[from + length / 2];
    }
    return hash(first, second, length);
  }

  public static long hash(long first, long second, int length) {
    return Words.mix(Words.mix(Words.mix(first + length) ^ second));
  }

  public long first() {
    return first;
  }

  public long second() {
    return second;
  }
}
