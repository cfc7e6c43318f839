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
 * A small hidden file in which Duroc keeps a fact about {@code subject}. No user names it, so
 * whoever may read or write the subject may do the same to the note.
 */
public record MetadataFile(Storage storage, FilePath subject, FilePath file) {
  boolean exists() {
    storage.admitMetadata(file);
    return storage.attempt("read", file, store -> store.find(file)).isPresent();
  }

  /** What it says, which is nothing if it is not there. */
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
    storage.admit(subject, AccessControl.Access.WRITE);
    try (StagedFile draft =
        new StagedFile(storage.stageAdmitted(file, /* replace= */ true), file)) {
      draft.content().write(text.getBytes(UTF_8));
      draft.publish(/* durably= */ false);
    } catch (IOException e) {
      throw StorageErrors.failed("write", file, e);
    }
  }

  public void delete() {
    storage.admit(subject, AccessControl.Access.WRITE);
    if (exists()) {
      storage.changeAdmitted("delete", file, store -> store.delete(file));
    }
  }
}
