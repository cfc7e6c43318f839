package dev.duroc.storage.version;

import dev.duroc.algebra.FileVersion;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.FileStore;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.StorageErrors;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the listed version of a file, and fails if the file has changed. A local file can be
 * rewritten in place, so it is checked after every read. On other file systems a check is a call to
 * a server, so it is made on opening, on a failure, at the end of the file and on closing.
 */
public final class VersionCheckingStream extends InputStream {
  /** Small reads are combined, so that they share a check. */
  private static final int BUFFER_BYTES = 64 << 10;

  private final FileStore store;
  private final InputFile file;
  private final FilePath path;
  private final FileVersion listed;
  private final @Nullable GrowingFile growth;
  private final InputStream stored;
  private long position;

  /** Whether the file has been appended to, so that reading must stop at the listed size. */
  private boolean grown;

  /** Whether the version has been checked since the last read. */
  private boolean checked;

  private int blockIndex = -1;
  private byte[] block = {};

  private VersionCheckingStream(
      FileStore store,
      InputFile file,
      FileVersion listed,
      @Nullable GrowingFile growth,
      long offset)
      throws IOException {
    this.store = store;
    this.file = file;
    this.path = FilePath.of(file.uri());
    this.listed = listed;
    this.growth = growth;
    this.position = offset;
    try {
      this.stored = store.open(path, offset);
    } catch (IOException e) {
      check();
      throw e;
    }
  }

  public static InputStream open(
      FileStore store,
      InputFile file,
      FileVersion listed,
      @Nullable GrowingFile growth,
      long offset)
      throws IOException {
    VersionCheckingStream stream = new VersionCheckingStream(store, file, listed, growth, offset);
    try {
      if (!stream.path.isLocal()) {
        stream.check();
      }
    } catch (IOException | RuntimeException e) {
      stream.stored.close();
      throw e;
    }
    return new BufferedInputStream(stream, (int) Math.min(BUFFER_BYTES, listed.size() + 1024));
  }

  /**
   * Whether a remote file has only been appended to. HDFS never changes the existing bytes of a
   * file that grows.
   */
  public static boolean isAppendedTo(FilePath path, FileVersion earlier, FileVersion now) {
    return !path.isLocal() && now.isOfSameFileAs(earlier) && now.size() > earlier.size();
  }

  @Override
  public int read(byte[] target, int from, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    int count;
    try {
      count = grown ? readGrown(target, from, length) : readUnchanged(target, from, length);
    } catch (IOException e) {
      check();
      throw e;
    }
    position += Math.max(0, count);
    return count;
  }

  private int readUnchanged(byte[] target, int from, int length) throws IOException {
    int count = stored.read(target, from, length);
    checked = false;
    if (path.isLocal() || count < 0 || position + count > listed.size()) {
      check();
    }
    if (growth != null && !grown && count > 0) {
      grown = !growth.record(position, target, from, count);
    }
    if (!grown) {
      return count;
    } else if (growth != null) {
      return readGrown(target, from, length);
    }
    return position >= listed.size() ? -1 : (int) Math.min(count, listed.size() - position);
  }

  private int readGrown(byte[] target, int from, int length) throws IOException {
    int wanted = (int) Math.min(length, listed.size() - position);
    if (wanted <= 0) {
      return -1;
    } else if (growth == null) {
      checked = false;
      return stored.read(target, from, wanted);
    }
    int index = (int) (position / GrowingFile.BLOCK_BYTES);
    if (index != blockIndex) {
      block = growth.block(index);
      blockIndex = index;
    }
    int start = (int) (position % GrowingFile.BLOCK_BYTES);
    int count = Math.min(wanted, block.length - start);
    System.arraycopy(block, start, target, from, count);
    return count;
  }

  private void check() throws IOException {
    checked = true;
    FileVersion now = store.find(path).orElseThrow(() -> StorageErrors.changed(file)).version();
    if (!now.isSameAs(listed)) {
      // An append updates the modification time before the size.
      grown =
          growth == null
              ? isAppendedTo(path, listed, now)
              : now.isOfSameFileAs(listed) && now.size() >= listed.size();
      if (!grown) {
        throw StorageErrors.changed(file);
      }
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public void close() throws IOException {
    try (stored) {
      if (!checked && !path.isLocal()) {
        check();
      }
    }
  }
}
