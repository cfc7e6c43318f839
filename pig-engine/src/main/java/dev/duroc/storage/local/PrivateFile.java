package dev.duroc.storage.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A local file of Duroc's own that may come to hold a secret, such as the shell's history. */
public final class PrivateFile {
  private PrivateFile() {}

  /** Creates the file if need be, keeps it to its owner, and says whether it can be written. */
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
