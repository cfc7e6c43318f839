package dev.duroc.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.List;

/** Matches UTF-8 against a LIKE pattern whose only wildcard is {@code %}, without decoding it. */
public final class LikeMatcher implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[][] parts;

  /** Takes the text between the wildcards, of which the first and the last may be empty. */
  public LikeMatcher(List<String> parts) {
    this.parts = parts.stream().map(part -> part.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  public boolean matches(Slice text) {
    byte[] prefix = parts[0];
    if (parts.length == 1) {
      return text.sameAs(prefix, 0, prefix.length);
    }
    byte[] bytes = text.bytes();
    byte[] suffix = parts[parts.length - 1];
    int position = text.from() + prefix.length;
    int end = text.from() + text.length() - suffix.length;
    if (position > end || !isAt(prefix, bytes, text.from()) || !isAt(suffix, bytes, end)) {
      return false;
    }
    for (int i = 1; i < parts.length - 1 && position >= 0; i++) {
      position = parts[i].length == 0 ? position : endOfFirst(parts[i], bytes, position, end);
    }
    return position >= 0;
  }

  /**
   * The end of a part's first match, or -1. It tries eight starts at a time, by the part's first
   * and last bytes.
   */
  private static int endOfFirst(byte[] part, byte[] bytes, int from, int to) {
    int last = part.length - 1;
    long firstBytes = ByteArrays.repeat(part[0]);
    long lastBytes = ByteArrays.repeat(part[last]);
    int at = from;
    for (; at < to - last && at + last + Long.BYTES <= bytes.length; at += Long.BYTES) {
      long starts =
          ByteArrays.matches(ByteArrays.getLong(bytes, at), firstBytes)
              & ByteArrays.matches(ByteArrays.getLong(bytes, at + last), lastBytes);
      for (; starts != 0; starts &= starts - 1) {
        int start = at + ByteArrays.firstMatch(starts);
        if (start < to - last && isAt(part, bytes, start)) {
          return start + part.length;
        }
      }
    }
    for (; at < to - last; at++) {
      if (isAt(part, bytes, at)) {
        return at + part.length;
      }
    }
    return -1;
  }

  private static boolean isAt(byte[] part, byte[] bytes, int start) {
    return ByteArrays.compare(part, 0, part.length, bytes, start, part.length) == 0;
  }
}
