package dev.duroc.storage;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.Permissions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;

/** A single file that is being written, and that is not visible until {@link #publish}. */
public final class StagedFile implements AutoCloseable {
  private final StagedOutput staged;
  private final OutputStream content;
  private Runnable afterPublish = () -> {};

  /**
   * Takes ownership of {@code staged}, whose target is {@code file} or a folder that contains it.
   */
  public StagedFile(StagedOutput staged, FilePath file) {
    this(staged, file, List.of());
  }

  /** Stages a file whose permissions must be no broader than those of any of {@code peers}. */
  StagedFile(StagedOutput staged, FilePath file, List<FileEntry> peers) {
    this.staged = staged;
    try {
      content =
          staged.createFile(
              file,
              peers.stream()
                  .map(FileEntry::permissions)
                  .filter(Objects::nonNull)
                  .reduce(Permissions::intersect)
                  .orElse(null));
    } catch (IOException e) {
      staged.close();
      throw staged.failure(e);
    }
  }

  /**
   * Starts a new version of a file, which atomically replaces any existing version and keeps its
   * permissions.
   */
  public static StagedFile of(Storage storage, FilePath file) {
    FilePath real = storage.realPath(file);
    // A symbolic link is preserved, and the file that it points to is replaced.
    boolean linked = !real.equals(storage.realPath(file.parent()).child(file.name()));
    FilePath target = linked ? real : file;
    List<FileEntry> old = storage.find(target).stream().toList();
    return new StagedFile(storage.stage(target, /* replace= */ true), target, old);
  }

  /** Starts a new file whose permissions are no broader than those of any of {@code siblings}. */
  public static StagedFile beside(Storage storage, FilePath file, List<FileEntry> siblings) {
    return new StagedFile(storage.stage(file), file, siblings);
  }

  /** The stream to write to. {@link #failure} converts its exceptions into diagnostics. */
  public OutputStream content() {
    return content;
  }

  /** Appends the whole of a text file, adding a final line break if it has none. */
  public void copy(Storage storage, FilePath file) {
    try (InputStream old = storage.open(file)) {
      byte[] buffer = new byte[1 << 16];
      byte last = '\n';
      for (int count; (count = old.read(buffer)) > 0; last = buffer[count - 1]) {
        content.write(buffer, 0, count);
      }
      if (last != '\n') {
        content.write('\n');
      }
    } catch (IOException e) {
      close();
      throw failure(e);
    }
  }

  public void afterPublishing(Runnable step) {
    afterPublish = step;
  }

  /**
   * Moves the file to its target.
   *
   * @param durably whether the file must be synced to disk before this method returns
   */
  public void publish(boolean durably) {
    try {
      content.close();
      if (durably) {
        staged.publishDurably();
      } else {
        staged.publish();
      }
    } catch (IOException e) {
      throw failure(e);
    }
    afterPublish.run();
  }

  public DurocException failure(IOException cause) {
    return staged.failure(cause);
  }

  @Override
  public void close() {
    try (staged) {
      content.close();
    } catch (IOException e) {
      // Either the file has been published, or its content is being discarded.
    }
  }
}
