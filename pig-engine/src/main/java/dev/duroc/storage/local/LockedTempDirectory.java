package dev.duroc.storage.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A private folder in {@code java.io.tmpdir}, with a lock that its process holds. The operating
 * system releases the lock when the process dies, which tells a later process that it may delete
 * the folder.
 *
 * <pre>
 * duroc-scratch-PROCESS-RANDOM/lock
 * duroc-scratch-PROCESS-RANDOM/files/
 * </pre>
 */
public final class LockedTempDirectory implements Closeable {
  private static final String PREFIX = "duroc-scratch-";
  private static final String LOCK = "lock";
  private static final String NEW_LOCK = "lock.new";
  private static final String FILES = "files";

  private final Path root;
  private final FileChannel lock;

  public LockedTempDirectory() throws IOException {
    root = Files.createTempDirectory(temporaryDirectory(), ownPrefix());
    Path unlocked = root.resolve(NEW_LOCK);
    lock = FileChannel.open(unlocked, CREATE_NEW, WRITE);
    try {
      // The lock file gets its final name only once it is locked. On a disk without locks, no other
      // process ever deletes the folder.
      if (tryLock(lock)) {
        Files.move(unlocked, root.resolve(LOCK));
      }
      Files.createDirectory(files());
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  public Path files() {
    return root.resolve(FILES);
  }

  /** Whether a path is in such a folder, of any process. */
  public static boolean contains(Path path) {
    return path.toString().startsWith(temporaryDirectory().resolve(PREFIX).toString());
  }

  private static Path temporaryDirectory() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }

  /**
   * The name prefix of this process's folders, which is the same in every class loader. It includes
   * the start time, because processes in containers may have the same id.
   */
  private static String ownPrefix() {
    ProcessHandle process = ProcessHandle.current();
    long start = process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
    return PREFIX + process.pid() + "." + start + "-";
  }

  /** Deletes the folders of dead processes. */
  static void deleteAbandoned() {
    Path directory = temporaryDirectory();
    for (String name : requireNonNullElse(directory.toFile().list(), new String[0])) {
      // Opening and closing a lock file of this process would release its lock.
      if (name.startsWith(PREFIX) && !name.startsWith(ownPrefix())) {
        deleteIfAbandoned(directory.resolve(name));
      }
    }
  }

  private static void deleteIfAbandoned(Path root) {
    if (!Files.isDirectory(root, NOFOLLOW_LINKS)) {
      return;
    }
    try (FileChannel lock = FileChannel.open(root.resolve(LOCK), READ, WRITE, NOFOLLOW_LINKS)) {
      if (tryLock(lock)) {
        delete(root, lock);
      }
    } catch (IOException e) {
      // The folder belongs to another user, or is being created or deleted.
    }
  }

  private static boolean tryLock(FileChannel channel) {
    try {
      return channel.tryLock() != null;
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  /** Deletes the lock file last, so that a later process can finish an interrupted deletion. */
  private static void delete(Path root, FileChannel lock) throws IOException {
    try (lock) {
      if (Files.exists(root.resolve(FILES), NOFOLLOW_LINKS)) {
        // Links are deleted, not followed, and no other user can write here to replace a folder
        // with a link.
        MoreFiles.deleteRecursively(root.resolve(FILES), RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    Files.deleteIfExists(root.resolve(LOCK));
    Files.deleteIfExists(root.resolve(NEW_LOCK));
    Files.deleteIfExists(root);
  }

  @Override
  public void close() throws IOException {
    delete(root, lock);
  }
}
