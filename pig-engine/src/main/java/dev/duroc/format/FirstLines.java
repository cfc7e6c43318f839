package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.List;

/**
 * The first lines of a file, as a scan found them in its first buffer.
 *
 * @param whole whether the file has no more
 */
record FirstLines(String file, List<String> lines, boolean whole) implements Serializable {
  private static final int MOST_LINES = 1000;
  private static final int MOST_BYTES = 64 << 10;

  static FirstLines of(String file, ReadBuffer window, int start) {
    int length = Math.min(window.limit - start, MOST_BYTES);
    List<String> lines = new String(window.bytes, start, length, UTF_8).lines().toList();
    boolean ends = window.atEnd && start + length == window.limit;
    int kept = Math.min(MOST_LINES, ends ? lines.size() : Math.max(0, lines.size() - 1));
    return new FirstLines(file, List.copyOf(lines.subList(0, kept)), ends && kept == lines.size());
  }
}
