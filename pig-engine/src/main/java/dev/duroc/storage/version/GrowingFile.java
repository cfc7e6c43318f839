package dev.duroc.storage.version;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.duroc.algebra.FileVersion;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.FileStore;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.StorageErrors;
import java.io.IOException;
import java.io.InputStream;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Lets one execution read a local file that is being appended to, up to the size that was listed.
 *
 * <p>Metadata cannot distinguish an append from an in-place rewrite that makes the file longer, so
 * the content is checked. Each read records a checksum until the file first changes. Then every
 * block is checksummed, the earlier reads are repeated and compared, and later reads are verified
 * against their blocks. All the bytes that the execution reads were therefore in the file at the
 * same time.
 */
public final class GrowingFile {
  static final int BLOCK_BYTES = 256 << 10;

  /**
   * Only a file modified this recently incurs the cost of checksums. Any other file must not
   * change.
   */
  private static final Duration RECENT = Duration.ofMinutes(5);

  private static final int HEAD_BYTES = 64 << 10;
  private static final int TAIL_BYTES = 4 << 10;

  private record Read(long offset, int length, int checksum) {}

  private final FileStore store;
  private final InputFile file;
  private final FilePath path;
  private final FileVersion listed;
  private final List<Read> reads = new ArrayList<>();
  private int @Nullable [] blockChecksums;

  public GrowingFile(FileStore store, InputFile file, FileVersion listed) {
    this.store = store;
    this.file = file;
    this.path = FilePath.of(file.uri());
    this.listed = listed;
  }

  /**
   * Adds a fingerprint to a version if the file may be growing. The part files that jobs write
   * never are.
   */
  public static FileVersion fingerprinted(FileStore store, FilePath path, FileVersion version) {
    if (!path.isLocal()
        || path.name().startsWith("part-")
        || version.size() == 0
        || version.modified().isBefore(Instant.now().minus(RECENT))) {
      return version;
    }
    return version.withFingerprint(fingerprint(store, path, version.size()));
  }

  /**
   * Whether a file is the same file as in version {@code earlier}, and still has that version's
   * first and last bytes.
   */
  public static boolean isExtension(
      FileStore store, FilePath path, FileVersion earlier, FileVersion now) {
    Long fingerprint = earlier.fingerprint();
    return fingerprint != null
        && now.isOfSameFileAs(earlier)
        && now.size() >= earlier.size()
        && fingerprint.equals(fingerprint(store, path, earlier.size()));
  }

  private static @Nullable Long fingerprint(FileStore store, FilePath path, long size) {
    try {
      int head = (int) Math.min(size, HEAD_BYTES);
      int tail = (int) Math.min(size - head, TAIL_BYTES);
      return (long) checksum(read(store, path, 0, head)) << Integer.SIZE
          | (tail == 0
              ? 0
              : Integer.toUnsignedLong(checksum(read(store, path, size - tail, tail))));
    } catch (IOException e) {
      // The scan that reads the rows reports this error.
      return null;
    }
  }

  /**
   * Records the checksum of bytes read from the listed version. Returns false if the file has since
   * changed, in which case the caller must read by blocks.
   */
  boolean record(long offset, byte[] bytes, int from, int length) {
    Read read = new Read(offset, length, checksum(bytes, from, length));
    synchronized (this) {
      return blockChecksums == null && reads.add(read);
    }
  }

  /** Reads and verifies one block of the listed version, after the file has changed. */
  byte[] block(int index) throws IOException {
    int expected = blockChecksums()[index];
    byte[] bytes = readBlock(index);
    if (checksum(bytes) != expected) {
      throw StorageErrors.changed(file);
    }
    return bytes;
  }

  private synchronized int[] blockChecksums() throws IOException {
    if (blockChecksums == null) {
      int[] checksums =
          new int[Ints.checkedCast(LongMath.divide(listed.size(), BLOCK_BYTES, RoundingMode.UP))];
      for (int i = 0; i < checksums.length; i++) {
        checksums[i] = checksum(readBlock(i));
      }
      for (Read read : reads) {
        if (checksum(read(store, path, read.offset(), read.length())) != read.checksum()) {
          throw StorageErrors.changed(file);
        }
      }
      if (store
          .find(path)
          .filter(now -> isExtension(store, path, listed, now.version()))
          .isEmpty()) {
        throw StorageErrors.changed(file);
      }
      blockChecksums = checksums;
    }
    return blockChecksums;
  }

  private byte[] readBlock(int index) throws IOException {
    long offset = (long) index * BLOCK_BYTES;
    int length = (int) Math.min(BLOCK_BYTES, listed.size() - offset);
    byte[] bytes = read(store, path, offset, length);
    if (bytes.length < length) {
      throw StorageErrors.changed(file);
    }
    return bytes;
  }

  private static byte[] read(FileStore store, FilePath path, long offset, int length)
      throws IOException {
    try (InputStream content = store.open(path, offset)) {
      byte[] bytes = new byte[length];
      int count = content.readNBytes(bytes, 0, length);
      return count == length ? bytes : Arrays.copyOf(bytes, count);
    }
  }

  private static int checksum(byte[] bytes) {
    return checksum(bytes, 0, bytes.length);
  }

  private static int checksum(byte[] bytes, int from, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, from, length);
    return (int) checksum.getValue();
  }
}
