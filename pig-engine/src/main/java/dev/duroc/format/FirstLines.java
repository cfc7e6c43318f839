package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.List;

/**
 * The first lines of a file, taken from a scan's first buffer.
 *
 * @param whole whether these are all of the file's lines
 */
record FirstLines(String file, List<String> lines, boolean whole) implements Serializable {
  private static final int MAX_LINES = 1000;
  private static final int MAX_BYTES = 64 << 10;

  static FirstLines of(String file, ReadBuffer buffer, int start) {
    int length = Math.min(buffer.limit - start, MAX_BYTES);
    List<String> lines = new String(buffer.bytes, start, length, UTF_8).lines().toList();
    boolean ends = buffer.atEnd && start + length == buffer.limit;
    int kept = Math.min(MAX_LINES, ends ? lines.size() : Math.max(0, lines.size() - 1));
    return new FirstLines(file, List.copyOf(lines.subList(0, kept)), ends && kept == lines.size());
  }
}
