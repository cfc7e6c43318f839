package dev.duroc.storage.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.StorageErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;

/** The small hidden files that Duroc keeps in a data directory. No user names them. */
final class MetadataFiles {
  private MetadataFiles() {}

  /** Returns a file's text. Whoever may read its folder may read it. */
  static Optional<String> read(Storage storage, FilePath file) {
    Optional<FileEntry> before = find(storage, file);
    if (before.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream text = storage.openMetadata(file)) {
      return Optional.of(new String(text.readAllBytes(), UTF_8));
    } catch (IOException | DurocException e) {
      if (!find(storage, file).equals(before)) {
        return read(storage, file);
      }
      throw e instanceof IOException cause
          ? StorageErrors.failed("read", file, cause)
          : (DurocException) e;
    }
  }

  static boolean exists(Storage storage, FilePath file) {
    return find(storage, file).isPresent();
  }

  private static Optional<FileEntry> find(Storage storage, FilePath file) {
    return storage.attempt("read", file, store -> store.find(file));
  }

  /**
   * Writes a file under a hidden name, and renames it into place. If the rename is reported to have
   * failed, it may still have happened.
   */
  static void publish(
      Storage storage, FilePath file, String text, FilePath staged, boolean replace) {
    try {
      storage.changeUnchecked(
          "write",
          file,
          store -> {
            try (OutputStream content = store.create(staged)) {
              content.write(text.getBytes(UTF_8));
            }
            if (replace) {
              store.replace(staged, file);
            } else {
              store.sync(staged);
              store.rename(staged, file);
            }
          });
    } catch (DurocException e) {
      discard(storage, staged);
      throw e;
    }
  }

  /** Deletes a file or a folder that nothing reads. If that fails, a later writer deletes it. */
  static void discard(Storage storage, FilePath path) {
    try {
      storage.storeOf(path).delete(path);
    } catch (IOException e) {
      // It is hidden, and harms no reader.
    }
  }
}
