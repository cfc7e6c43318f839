package dev.duroc.storage.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.Closer;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.Permissions;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An exclusive lock on a local file, which any user who may write in its folder can take.
 *
 * <p>An exclusive lock needs a file that is open for writing. A user who may only read the file
 * takes a shared lock on it, and moves on to the next file: {@code NAME-1}, {@code NAME-2} and so
 * on. Of any two processes, one therefore needs an exclusive lock on a file that the other also
 * locks. A lock file is never replaced or deleted, since that would let two processes lock
 * different files.
 */
final class LocalFileLock {
  /**
   * The files that this process has locked. The operating system's locks belong to a process, and
   * closing any channel to a file releases them.
   */
  private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

  /** How long a new lock file may still have the mode that its creator's umask gave it. */
  private static final long SECONDS_TO_SHARE = 2;

  private LocalFileLock() {}

  static Optional<Closeable> tryLock(FilePath file, @Nullable Permissions folder)
      throws IOException {
    Path first = file.parent().toLocal().toRealPath().resolve(file.name());
    if (!LOCKED.add(first)) {
      return Optional.empty();
    }
    Closer release = Closer.create();
    release.register(() -> LOCKED.remove(first));
    boolean held = false;
    try {
      held = lockInTurn(first, folder, release);
      return held ? Optional.of(release) : Optional.empty();
    } finally {
      if (!held) {
        release.close();
      }
    }
  }

  private static boolean lockInTurn(Path first, @Nullable Permissions folder, Closer release)
      throws IOException {
    for (int number = 0; ; number++) {
      Path file = number == 0 ? first : first.resolveSibling(first.getFileName() + "-" + number);
      createIfAbsent(file);
      if (folder != null && folder.sharedWithWriters() != 0) {
        share(file, folder);
      }
      try {
        return release
                .register(FileChannel.open(file, StandardOpenOption.WRITE, NOFOLLOW_LINKS))
                .tryLock()
            != null;
      } catch (AccessDeniedException readOnly) {
        if (!tryShared(file, release)) {
          return false;
        }
      }
    }
  }

  private static boolean tryShared(Path file, Closer release) throws IOException {
    try {
      FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, NOFOLLOW_LINKS);
      return release.register(channel).tryLock(0, Long.MAX_VALUE, /* shared= */ true) != null;
    } catch (AccessDeniedException e) {
      Instant created = Files.getLastModifiedTime(file).toInstant();
      if (Duration.between(created, Instant.now()).abs().toSeconds() < SECONDS_TO_SHARE) {
        return false;
      }
      throw new IOException(
          "only another user may open `"
              + file
              + "`; its owner can fix that by writing there once, or with `chmod`");
    }
  }

  private static void createIfAbsent(Path file) throws IOException {
    try {
      if (!Files.exists(file, NOFOLLOW_LINKS)) {
        Files.createFile(file);
      }
    } catch (FileAlreadyExistsException e) {
      // Another process has just created it.
    }
  }

  /**
   * Grants access to a lock file to the writers of its folder, if this user is permitted to. The
   * file must not be locked yet.
   */
  private static void share(Path file, Permissions folder) {
    try {
      Map<String, Object> stat =
          Files.readAttributes(file, "unix:uid,gid,mode,size,nlink,isRegularFile", NOFOLLOW_LINKS);
      // Another user could have linked one of this user's files here.
      if (Objects.equals(stat.get("isRegularFile"), true)
          && Objects.equals(stat.get("nlink"), 1)
          && Objects.equals(stat.get("size"), 0L)
          && stat.get("mode") instanceof Integer mode) {
        int wanted = (mode & 0777) | folder.sharedWithWriters();
        if (wanted != (mode & 0777) || !folder.group().equals(String.valueOf(stat.get("gid")))) {
          LocalFileStore.setPermissions(
              file, new Permissions(String.valueOf(stat.get("uid")), folder.group(), wanted));
        }
      }
    } catch (IOException e) {
      // The file belongs to another user.
    }
  }
}
