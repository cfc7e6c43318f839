package dev.duroc.storage.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A local file of Duroc's that may contain secrets, such as the shell's history. */
public final class PrivateFile {
  private PrivateFile() {}

  /**
   * Creates the file if necessary, restricts it to its owner, and returns whether it is writable.
   */
  public static boolean prepare(Path file) {
    try {
      file.toFile().createNewFile();
      if (Files.isRegularFile(file)
          && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      }
      return Files.isWritable(file);
    } catch (IOException e) {
      return false;
    }
  }
}
