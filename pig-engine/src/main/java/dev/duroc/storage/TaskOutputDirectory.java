package dev.duroc.storage;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.fs.CompressionCodec;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.StorageErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;

/**
 * A hidden folder in which tasks on other machines leave the files of an output. Only a session
 * that may write the output can have one, so the gate is not asked again.
 */
public final class TaskOutputDirectory implements Serializable {
  private static final long serialVersionUID = 1;

  private final FilePath folder;
  private final FilePath target;
  private final CompressionCodec compression;

  TaskOutputDirectory(FilePath folder, FilePath target, CompressionCodec compression) {
    this.folder = folder;
    this.target = target;
    this.compression = compression;
  }

  /** Fails if this machine would write to a disk of its own, where nobody will look. */
  public void requireInReach(Storage storage) {
    if (storage.attempt("write", target, store -> store.find(folder)).isEmpty()) {
      throw Diagnostic.error(ErrorCode.IO, "the cluster cannot write `" + target + "`")
          .because("one of its machines does not see the folder that was made for it")
          .fix("store on HDFS, or in a folder that every machine mounts at the same path")
          .toException();
    }
  }

  /** Starts a file, under a name that no other attempt at a task may use. */
  public OutputStream create(String name, Storage storage) {
    return storage.attempt(
        "write", target, store -> compression.compress(store.create(file(name))));
  }

  public DurocException failure(IOException cause) {
    return StorageErrors.failed("write", target, cause);
  }

  FilePath file(String name) {
    return folder.child(name);
  }

  String extension() {
    return compression.extension();
  }
}
