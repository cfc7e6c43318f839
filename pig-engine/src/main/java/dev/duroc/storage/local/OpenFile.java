package dev.duroc.storage.local;

import dev.duroc.storage.fs.HeldFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A local file that stays readable through its descriptor, once it has been replaced or deleted.
 */
record OpenFile(FileChannel channel) implements HeldFile {
  @Override
  public InputStream open(long offset) {
    return new InputStream() {
      private long position = offset;

      @Override
      public int read(byte[] target, int from, int length) throws IOException {
        int count = channel.read(ByteBuffer.wrap(target, from, length), position);
        position += Math.max(0, count);
        return count;
      }

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }
    };
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
