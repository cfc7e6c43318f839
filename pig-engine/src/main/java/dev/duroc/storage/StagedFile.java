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

/** One file that is being written, and that nobody sees before {@link #publish}. */
public final class StagedFile implements AutoCloseable {
  private final StagedOutput staged;
  private final OutputStream content;
  private Runnable afterwards = () -> {};

  /** Takes over {@code staged}, whose target is {@code file} or a folder that holds it. */
  public StagedFile(StagedOutput staged, FilePath file) {
    this(staged, file, List.of());
  }

  /** The same, for a file that must be no more open than any of {@code peers}. */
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
   * Starts the next version of a file, which takes the place of any other in one step, with its
   * permissions.
   */
  public static StagedFile of(Storage storage, FilePath file) {
    FilePath real = storage.realPath(file);
    // A symbolic link stays one, and the file that it leads to is replaced.
    boolean linked = !real.equals(storage.realPath(file.parent()).child(file.name()));
    FilePath target = linked ? real : file;
    List<FileEntry> old = storage.find(target).stream().toList();
    return new StagedFile(storage.stage(target, /* replace= */ true), target, old);
  }

  /** Starts a new file that is no more open than any of {@code siblings}. */
  public static StagedFile beside(Storage storage, FilePath file, List<FileEntry> siblings) {
    return new StagedFile(storage.stage(file), file, siblings);
  }

  /** Where to write. A failure to do so is explained by {@link #failure}. */
  public OutputStream content() {
    return content;
  }

  /** Writes all of a file of lines, and ends its last line if it does not. */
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
    afterwards = step;
  }

  /**
   * Puts the file in its place.
   *
   * @param durably whether it must be on the disk, and not only in the system's memory, by then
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
    afterwards.run();
  }

  public DurocException failure(IOException cause) {
    return staged.failure(cause);
  }

  @Override
  public void close() {
    try (staged) {
      content.close();
    } catch (IOException e) {
      // Either it has been published, or nothing that it holds is wanted.
    }
  }
}
