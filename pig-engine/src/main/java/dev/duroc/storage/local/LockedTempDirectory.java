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
 * A private folder in {@code java.io.tmpdir}, with a lock that its process holds. The system frees
 * the lock of a process that dies, which tells a later one that it may delete the folder.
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
      // It gets its name only once it is held. On a disk without locks the folder is never cleared.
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

  /** Whether a path is in some process's scratch folder. */
  public static boolean holds(Path path) {
    return path.toString().startsWith(temporaryDirectory().resolve(PREFIX).toString());
  }

  private static Path temporaryDirectory() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }

  /** The same in every class loader of a process. A container gives each the same id. */
  private static String ownPrefix() {
    ProcessHandle process = ProcessHandle.current();
    long start = process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
    return PREFIX + process.pid() + "." + start + "-";
  }

  /** Deletes the folders of dead processes. */
  static void deleteAbandoned() {
    Path directory = temporaryDirectory();
    for (String name : requireNonNullElse(directory.toFile().list(), new String[0])) {
      // To open and close a lock file of this process would free its lock.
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
      // It is another user's, or is being created or deleted.
    }
  }

  private static boolean tryLock(FileChannel channel) {
    try {
      return channel.tryLock() != null;
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  /** The lock file goes last, so that a later process can finish what this one starts. */
  private static void delete(Path root, FileChannel lock) throws IOException {
    try (lock) {
      if (Files.exists(root.resolve(FILES), NOFOLLOW_LINKS)) {
        // Links are deleted, not followed, and nobody else can write here to swap one in.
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
