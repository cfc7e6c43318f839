package dev.duroc.memory;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The temporary file of one execution, created when the first page spills. Only its owner can read
 * it, and the operating system deletes it when it is closed, even if the process is killed.
 */
public final class SpillFile implements AutoCloseable {
  private final Path directory;
  private final LongSupplier freeBytes;
  private final AtomicLong size = new AtomicLong();
  private @Nullable FileChannel channel;
  private boolean closed;

  public SpillFile(Path directory) {
    this(directory, directory.toFile()::getUsableSpace);
  }

  SpillFile(Path directory, LongSupplier freeBytes) {
    this.directory = directory;
    this.freeBytes = freeBytes;
  }

  /** The number of bytes spilled. */
  public long size() {
    return size.get();
  }

  /**
   * Throws once the file is larger than the remaining free space. One execution therefore uses at
   * most half of a disk, and no number of executions can fill it.
   */
  void checkDiskQuota() {
    if (size() > freeBytes.getAsLong()) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "the statement needs too much temporary disk")
          .because(
              "it has spilled " + (size() >> 20) + " MB, and may not take more than it leaves free")
          .fix(
              "look for a join that lacks a condition, or give Duroc a larger disk with `-Djava.io.tmpdir=DIR`")
          .toException();
    }
  }

  @CanIgnoreReturnValue
  Page append(byte[] content, int length) {
    long offset = size.getAndAdd(length);
    ByteBuffer unwritten = ByteBuffer.wrap(content, 0, length);
    try {
      while (unwritten.hasRemaining()) {
        channel().write(unwritten, offset + unwritten.position());
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return new Page() {
      @Override
      public int size() {
        return length;
      }

      @Override
      public byte[] read() {
        return readAt(offset, length);
      }
    };
  }

  /**
   * Maps a new region of the file, which stays valid once that is closed. The zeros are really
   * written, so that a full disk fails here and not at some later store to memory.
   */
  ByteBuffer mapZeros(int length) {
    long start = size();
    byte[] zeros = new byte[1 << 20];
    for (int left = length; left > 0; left -= zeros.length) {
      append(zeros, Math.min(left, zeros.length));
    }
    try {
      return channel().map(FileChannel.MapMode.READ_WRITE, start, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private byte[] readAt(long offset, int length) {
    ByteBuffer unread = ByteBuffer.allocate(length);
    try {
      while (unread.hasRemaining()) {
        if (channel().read(unread, offset + unread.position()) < 0) {
          throw new EOFException("the file has been truncated");
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return unread.array();
  }

  private synchronized FileChannel channel() throws IOException {
    checkState(!closed, "the run is closed");
    if (channel == null) {
      channel =
          FileChannel.open(
              Files.createTempFile(directory, "duroc-", ".spill"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return channel;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (channel != null) {
      try {
        channel.close();
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  private DurocException failure(IOException cause) {
    return Diagnostic.error(ErrorCode.IO, "cannot use a temporary file in `" + directory + "`")
        .because("the job exceeded its memory, and spilling to disk failed: " + cause.getMessage())
        .fix("make room there, or choose another directory with `-Djava.io.tmpdir=DIR`")
        .toException();
  }
}
