package dev.duroc.storage.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.storage.AccessControl;
import dev.duroc.storage.StagedFile;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.StorageErrors;
import java.io.IOException;
import java.io.InputStream;

/**
 * A small hidden file in which Duroc stores metadata about {@code subject}. No user names it, so
 * whoever may read or write the subject may read or write this file.
 */
public record MetadataFile(Storage storage, FilePath subject, FilePath file) {
  boolean exists() {
    storage.checkMetadataAccess(file);
    return storage.attempt("read", file, store -> store.find(file)).isPresent();
  }

  /** Returns the content, or the empty string if the file does not exist. */
  public String read() {
    if (!exists()) {
      return "";
    }
    try (InputStream text = storage.openMetadata(file)) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw StorageErrors.failed("read", file, e);
    }
  }

  public void write(String text) {
    storage.checkAccess(subject, AccessControl.Access.WRITE);
    try (StagedFile staged =
        new StagedFile(storage.stageUnchecked(file, /* replace= */ true), file)) {
      staged.content().write(text.getBytes(UTF_8));
      staged.publish(/* durably= */ false);
    } catch (IOException e) {
      throw StorageErrors.failed("write", file, e);
    }
  }

  public void delete() {
    storage.checkAccess(subject, AccessControl.Access.WRITE);
    if (exists()) {
      storage.changeUnchecked("delete", file, store -> store.delete(file));
    }
  }
}
