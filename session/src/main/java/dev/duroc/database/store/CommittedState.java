package dev.duroc.database.store;

import dev.duroc.algebra.FileVersion;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.transaction.FileOverlay;
import dev.duroc.storage.transaction.Journal;
import dev.duroc.storage.transaction.StoredForm;
import dev.duroc.storage.transaction.WriteLock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a data directory's last commit has left to do, as a session that holds no lock sees it. That
 * is nothing, except for an instant during a commit and after a crash.
 */
public final class CommittedState {
  private final Storage disk;
  private final FilePath root;
  private @Nullable FileOverlay overlay;
  private Optional<FileVersion> rootVersion = Optional.empty();

  CommittedState(Storage disk, FilePath root) {
    this.disk = disk;
    this.root = root;
  }

  /** The overlay that shows the last commit whole, as of its first use since {@link #expire}. */
  FileOverlay overlay() {
    if (overlay == null) {
      rootVersion = disk.find(root).map(FileEntry::version);
      StoredForm.of(disk, root);
      overlay = read();
    }
    return overlay;
  }

  /**
   * Reads the overlay as it is now. A session that may write first finishes a commit that was
   * abandoned.
   */
  public FileOverlay read() {
    Optional<Journal> journal = Journal.in(disk, root);
    return journal.isEmpty() || recover() ? FileOverlay.EMPTY : journal.get().overlay();
  }

  /** Makes the catalog read through the overlay of a snapshot. */
  public void use(FileOverlay ofSnapshot) {
    overlay = ofSnapshot;
  }

  public void expire() {
    overlay = null;
  }

  /** Whether another session may have committed since the overlay was read. */
  public boolean mayHaveChanged() {
    return overlay != null
        && !(disk.find(root).map(FileEntry::version).equals(rootVersion)
            && Journal.in(disk, root)
                .map(Journal::overlay)
                .orElse(FileOverlay.EMPTY)
                .equals(overlay));
  }

  private boolean recover() {
    try {
      Optional<WriteLock> lock =
          disk.accessControl().isWritable() ? WriteLock.tryAcquire(disk, root) : Optional.empty();
      lock.ifPresent(WriteLock::close);
      return lock.isPresent();
    } catch (DurocException mayOnlyRead) {
      return false;
    }
  }
}
