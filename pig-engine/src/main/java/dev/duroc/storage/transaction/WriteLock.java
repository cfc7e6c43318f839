package dev.duroc.storage.transaction;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.StagingNames;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.lang3.time.DurationFormatUtils;

/**
 * The exclusive lock for changing the tables of a data directory, held by one session of one
 * process at a time. Readers need no lock. The file system releases it when a process dies.
 */
public final class WriteLock implements AutoCloseable {
  private static final String FILE = ".duroc-lock";

  /** Says who took the lock last. It is another file, since closing the lock's would release it. */
  private static final String HOLDER = ".duroc-writer";

  private static final Duration SILENT_WAIT = Duration.ofSeconds(1);
  private static final long MAX_PAUSE_MILLIS = 20;

  /** A session that wants the lock. */
  public interface Waiter {
    /** Who this is, for the sessions that will wait for it. */
    String description();

    Duration timeout();

    /** Throws to stop waiting. */
    void checkNotCancelled();

    void warn(Diagnostic warning);
  }

  private final Closeable held;

  private WriteLock(Closeable held) {
    this.held = held;
  }

  /** Waits for a directory's lock, and then finishes any commit that its last holder did not. */
  public static WriteLock acquire(Storage storage, FilePath root, Waiter waiter) {
    Stopwatch waited = Stopwatch.createStarted();
    boolean warned = false;
    for (long pause = 1; ; pause++) {
      Optional<WriteLock> lock = tryAcquire(storage, root);
      if (lock.isPresent()) {
        announce(storage, root, waiter.description());
        return lock.get();
      } else if (waited.elapsed().compareTo(waiter.timeout()) >= 0) {
        throw Diagnostic.error(
                ErrorCode.LOCK_TIMEOUT, "another session is writing to `" + root + "`")
            .because(
                "it is "
                    + holder(storage, root)
                    + ", and has not finished in "
                    + DurationFormatUtils.formatDurationWords(
                        waiter.timeout().toMillis(), true, true))
            .fix("end its transaction, or wait longer with `SET lock_timeout`")
            .toException();
      } else if (!warned && waited.elapsed().compareTo(SILENT_WAIT) >= 0) {
        warned = true;
        waiter.warn(
            Diagnostic.warning("waiting for " + holder(storage, root))
                .because("it is writing to `" + root + "`, and writers take turns"));
      }
      waiter.checkNotCancelled();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(Math.min(pause, MAX_PAUSE_MILLIS)));
    }
  }

  /** Like {@link #acquire}, but returns empty if the lock is held. */
  public static Optional<WriteLock> tryAcquire(Storage storage, FilePath root) {
    Optional<WriteLock> lock =
        storage
            .attempt("write in", root, store -> store.tryLock(root.child(FILE)))
            .map(WriteLock::new);
    if (lock.isPresent()) {
      try {
        Journal.in(storage, root).ifPresent(Journal::recover);
        storage.deleteAbandoned(root);
      } catch (RuntimeException | Error e) {
        lock.get().close();
        throw e;
      }
    }
    return lock;
  }

  /** Whether anything has ever been written with this folder as the data directory. */
  public static boolean wasTakenIn(Storage storage, FilePath root) {
    return MetadataFiles.exists(storage, root.child(FILE));
  }

  private static void announce(Storage storage, FilePath root, String description) {
    try {
      Optional<String> last = MetadataFiles.read(storage, root.child(HOLDER));
      if (!last.equals(Optional.of(description))) {
        MetadataFiles.publish(
            storage,
            root.child(HOLDER),
            description,
            StagingNames.newIn(root),
            /* replace= */ last.isPresent());
      }
    } catch (DurocException e) {
      // A disk that is full must not stop the statement that would make room.
      MetadataFiles.discard(storage, root.child(HOLDER));
    }
  }

  private static String holder(Storage storage, FilePath root) {
    try {
      return MetadataFiles.read(storage, root.child(HOLDER))
          .filter(text -> text.matches("\\P{Cntrl}{1,300}"))
          .orElse("another session");
    } catch (DurocException unreadable) {
      return "another session";
    }
  }

  @Override
  public void close() {
    try {
      held.close();
    } catch (IOException e) {
      // The outcome of the transaction is settled, and the lock ends with its lease or its process.
    }
  }
}
