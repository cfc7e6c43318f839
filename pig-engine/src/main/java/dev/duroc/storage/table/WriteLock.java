package dev.duroc.storage.table;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.StorageErrors;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * The exclusive lock for changing the tables of a data directory, held by one session of one
 * process at a time. Readers need no lock. The file system releases it when a process dies.
 */
public final class WriteLock implements AutoCloseable {
  private static final String FILE = ".duroc-lock";
  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final long MAX_PAUSE_MILLIS = 20;

  private final FilePath file;
  private final Closeable held;

  private WriteLock(FilePath file, Closeable held) {
    this.file = file;
    this.held = held;
  }

  /**
   * Waits for the lock of the directory that contains {@code guarded}.
   *
   * @param whileWaiting called between attempts; throws to stop waiting
   */
  public static WriteLock acquire(Storage storage, FilePath guarded, Runnable whileWaiting) {
    storage.checkAccess(guarded, AccessControl.Access.WRITE);
    FilePath file = guarded.parent().child(FILE);
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    for (long pause = 1; System.nanoTime() - deadline < 0; pause++) {
      Optional<Closeable> held = storage.attempt("write in", file.parent(), s -> s.tryLock(file));
      if (held.isPresent()) {
        storage.deleteAbandoned(file.parent());
        return new WriteLock(file, held.get());
      }
      whileWaiting.run();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(Math.min(pause, MAX_PAUSE_MILLIS)));
    }
    throw Diagnostic.error(ErrorCode.BUSY, "another session is writing to `" + file.parent() + "`")
        .because("it has not finished in " + TIMEOUT.toMinutes() + " minutes")
        .fix("run this again when it has")
        .toException();
  }

  @Override
  public void close() {
    try {
      held.close();
    } catch (IOException e) {
      throw StorageErrors.failed("unlock", file, e);
    }
  }
}
