package dev.duroc.format.orc;

import dev.duroc.format.columnar.RandomAccessInput;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;

/**
 * ORC's library reads and writes only through a Hadoop file system. These have one file, which is
 * already open, so the library can reach no other.
 */
final class SingleFileSystem {
  static final Path PATH = new Path("file");

  private SingleFileSystem() {}

  static FileSystem reading(RandomAccessInput input) {
    return new FilterFileSystem() {
      @Override
      public FSDataInputStream open(Path unused) {
        return new FSDataInputStream(new Stream(input));
      }
    };
  }

  static FileSystem writing(OutputStream output) {
    return new FilterFileSystem() {
      @Override
      public FSDataOutputStream create(
          Path unused, boolean overwrite, int bufferSize, short replication, long blockSize) {
        return new FSDataOutputStream(output, null);
      }

      @Override
      public short getDefaultReplication(Path unused) {
        return 1;
      }
    };
  }

  private static final class Stream extends FSInputStream {
    private final RandomAccessInput input;
    private long position;

    Stream(RandomAccessInput input) {
      this.input = input;
    }

    @Override
    public void seek(long offset) {
      position = offset;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long offset) {
      return false;
    }

    @Override
    public int read() throws IOException {
      return position < input.size() ? Byte.toUnsignedInt(input.read(position++, 1)[0]) : -1;
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
      int count = input.read(position, target, from, length);
      position += Math.max(0, count);
      return count;
    }
  }
}
