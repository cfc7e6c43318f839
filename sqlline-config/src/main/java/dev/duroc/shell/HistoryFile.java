package dev.duroc.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The file of what was typed, which may hold a password given to {@code !connect}. */
final class HistoryFile {
  private HistoryFile() {}

  /** Makes the file private to its owner, and says whether it can be written. */
  static boolean prepare(Path file) {
    try {
      file.toFile().createNewFile();
      if (Files.isRegularFile(file)
          && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      }
      return Files.isWritable(file);
    } catch (IOException e) {
      // With no home to write in, the history lasts as long as the shell.
      return false;
    }
  }
}
