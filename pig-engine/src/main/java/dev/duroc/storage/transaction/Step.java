package dev.duroc.storage.transaction;

import dev.duroc.storage.fs.FilePath;

/** One step of a commit. Its paths are as they will be once the steps before it are done. */
sealed interface Step {
  /**
   * A rename. A file is installed by moving it from a {@linkplain TransactionNames hidden name},
   * and deleted by moving it to one.
   */
  record Move(FilePath source, FilePath target) implements Step {}

  /**
   * Deletes a marker file, to record that all earlier steps are done. One follows each move of a
   * folder, after which the paths of earlier steps may mean other files.
   */
  record Checkpoint(FilePath marker) implements Step {}

  /**
   * Changes nothing, but tells an overlay that a symbolic link leads to a file that is replaced.
   */
  record Link(FilePath link, FilePath target) implements Step {}
}
