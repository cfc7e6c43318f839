package dev.duroc.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;

/**
 * Reads a large local file through a moving memory map, which saves the kernel's copy of every
 * byte. Each stretch is unmapped as soon as it has been read, so resident memory does not grow with
 * the file.
 */
final class MappedStream extends InputStream {
  static final long WINDOW_BYTES = 8 << 20;

  private final FileChannel channel;
  private long position;
  private Mapping window = Mapping.NONE;

  MappedStream(FileChannel channel, long position) {
    this.channel = channel;
    this.position = position;
  }

  @Override
  public synchronized int read(byte[] target, int from, int length) throws IOException {
    long left = Math.max(0, channel.size() - position);
    if (left < window.bytes().remaining()) {
      // To touch a page that the file no longer has would be a fault of the whole process.
      throw new IOException("the file became shorter while it was being read");
    } else if (length == 0 || left == 0) {
      return length == 0 ? 0 : -1;
    } else if (!window.bytes().hasRemaining()) {
      unmap();
      window = Mapping.of(channel, position, Math.min(WINDOW_BYTES, left));
    }
    int count = Math.min(length, window.bytes().remaining());
    window.bytes().get(target, from, count);
    position += count;
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  private void unmap() throws IOException {
    Mapping old = window;
    window = Mapping.NONE;
    old.release().close();
  }

  @Override
  public synchronized void close() throws IOException {
    try (channel) {
      unmap();
    }
  }
}
