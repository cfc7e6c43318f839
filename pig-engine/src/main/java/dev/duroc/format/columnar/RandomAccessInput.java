package dev.duroc.format.columnar;

import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;

/**
 * Reads a file at any offset, through one stream that is reopened when a read does not continue the
 * last. So every read is subject to the access control and the version checks of {@link
 * InputFiles}.
 */
public final class RandomAccessInput implements Closeable {
  private final InputFiles files;
  private final InputFile file;
  private InputStream stream = InputStream.nullInputStream();
  private long position = -1;

  public RandomAccessInput(InputFiles files, InputFile file) {
    this.files = files;
    this.file = file.asStored();
  }

  public long size() {
    return file.size();
  }

  /**
   * Checks that a range which the file itself gave lies within it, before memory is taken for it.
   */
  public void checkRange(long offset, long length) throws EOFException {
    if (offset < 0 || length < 0 || length > size() - offset) {
      throw new EOFException("it refers to bytes beyond its end");
    }
  }

  public byte[] read(long offset, int length) throws IOException {
    checkRange(offset, length);
    byte[] bytes = new byte[length];
    readFully(offset, bytes, 0, length);
    return bytes;
  }

  public void readFully(long offset, byte[] target, int from, int length) throws IOException {
    checkRange(offset, length);
    if (offset != position) {
      stream.close();
      stream = files.open(file, offset);
    }
    position = -1;
    IOUtils.readFully(stream, target, from, length);
    position = offset + length;
  }

  /** Reads up to {@code length} bytes, and returns how many; -1 at the end of the file. */
  public int read(long offset, byte[] target, int from, int length) throws IOException {
    int count = (int) Math.min(length, size() - offset);
    if (count <= 0) {
      return length == 0 ? 0 : -1;
    }
    readFully(offset, target, from, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    position = -1;
    stream.close();
  }
}
