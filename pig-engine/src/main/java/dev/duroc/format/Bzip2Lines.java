package dev.duroc.format;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream of the complete lines in a range of a bzip2 file. A range owns the blocks that start in
 * it. Its text starts after their first line feed, and ends with the first line feed of the
 * following blocks.
 */
final class Bzip2Lines extends InputStream {
  private final InputStream stored;
  private final long start;
  private final long end;
  private @Nullable Bzip2Blocks blocks;
  private boolean begun;
  private boolean ended;
  private byte[] text = {};
  private int position;
  private int limit;

  /** Takes ownership of {@code stored}, which is positioned at {@code start}. */
  Bzip2Lines(InputStream stored, long start, long end) {
    this.stored = stored;
    this.start = start;
    this.end = end;
    begun = start == 0;
  }

  @Override
  public int read() throws IOException {
    return hasText() ? Byte.toUnsignedInt(text[position++]) : -1;
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    if (length > 0 && !hasText()) {
      return -1;
    }
    int count = Math.min(length, limit - position);
    System.arraycopy(text, position, into, from, count);
    position += count;
    return count;
  }

  private boolean hasText() throws IOException {
    if (blocks == null) {
      blocks = new Bzip2Blocks(stored, start);
    }
    while (position == limit && !ended) {
      Bzip2Blocks.Block block = blocks.next();
      if (block == null || (block.offset >= end && !begun)) {
        ended = true;
      } else {
        enter(block);
      }
    }
    return position < limit;
  }

  private void enter(Bzip2Blocks.Block block) {
    text = block.text;
    int secondLine = Bytes.indexOf(text, (byte) '\n') + 1;
    ended = block.offset >= end && secondLine > 0;
    limit = ended ? secondLine : text.length;
    position = begun ? 0 : secondLine > 0 ? secondLine : limit;
    begun |= secondLine > 0;
  }

  @Override
  public void close() throws IOException {
    stored.close();
  }
}
