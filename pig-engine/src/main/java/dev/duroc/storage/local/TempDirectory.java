package dev.duroc.storage.local;

import dev.duroc.storage.fs.FilePath;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A private local directory for a command to work in. Closing it deletes all that is in it. */
public final class TempDirectory implements AutoCloseable {
  private final LockedTempDirectory root;
  private final Path directory;

  public TempDirectory() throws IOException {
    this.root = new LockedTempDirectory();
    this.directory = root.files();
  }

  /** Deletes the scratch directories of processes that were killed, and none of a live one. */
  public static void deleteAbandoned() {
    LockedTempDirectory.deleteAbandoned();
  }

  public FilePath path() {
    return FilePath.of(directory);
  }

  public OutputStream create(String name) throws IOException {
    Path file = inside(name);
    Files.createDirectories(file.getParent());
    return Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
  }

  /** Makes a file, or replaces one. */
  public void write(String name, byte[] content) throws IOException {
    Files.write(inside(name), content);
  }

  /** Makes a local file or folder appear under {@code name}, unless something already does. */
  public void link(String name, FilePath target) throws IOException {
    if (!Files.exists(inside(name))) {
      Files.createSymbolicLink(inside(name), target.toLocal());
    }
  }

  private Path inside(String name) throws IOException {
    Path file = directory.resolve(name).normalize();
    if (!file.startsWith(directory)) {
      throw new IOException("`" + name + "` is not inside the command's working directory");
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    root.close();
  }
}
