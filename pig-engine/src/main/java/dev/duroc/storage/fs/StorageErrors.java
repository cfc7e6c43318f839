package dev.duroc.storage.fs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** The errors that are reported to users for bad paths and file system failures. */
public final class StorageErrors {
  private StorageErrors() {}

  public static DurocException missing(
      String written, FilePath lookedIn, Optional<String> suggestion) {
    String summary = Glob.isPattern(written) ? "no file matches `" : "no file or folder named `";
    String fileSystem = lookedIn.isLocal() ? ", on the local file system" : "";
    return Diagnostic.error(ErrorCode.MISSING_FILE, summary + written + "`")
        .because("looked in " + lookedIn + fileSystem)
        .fix(
            suggestion
                .map(name -> "did you mean `" + name + "`?")
                .orElse(
                    "check the path; `pwd` shows where a relative one starts, and `ls` what is there"))
        .toException();
  }

  public static DurocException exists(String path) {
    return Diagnostic.error(ErrorCode.OUTPUT_EXISTS, "`" + path + "` already exists")
        .because("Duroc never overwrites")
        .fix("choose a new name, or delete it first with `rmf`")
        .toException();
  }

  public static DurocException changed(InputFile file) {
    return Diagnostic.error(ErrorCode.BUSY, "`" + file.name() + "` changed while it was being read")
        .at(file.span())
        .because("the result could have mixed two versions of it")
        .fix("run this again when nothing is writing the file, or read a copy of it")
        .toException();
  }

  public static DurocException changedSincePlanning(InputFile file) {
    return Diagnostic.error(
            ErrorCode.BUSY, "`" + file.name() + "` changed after the query was planned")
        .at(file.span())
        .because("its columns may no longer be those that the query was planned with")
        .fix("run this again, with the definition of any alias that reads the table")
        .toException();
  }

  public static DurocException badPath(String written, String reason) {
    return Diagnostic.error(ErrorCode.INVALID_STATEMENT, "`" + written + "` is not a valid path")
        .because(reason)
        .toException();
  }

  public static DurocException hostInLocalPath(FilePath path) {
    return Diagnostic.error(ErrorCode.INVALID_STATEMENT, "a `file:` path takes three slashes")
        .because("after two, `" + path.authority() + "` is the name of a host")
        .fix("write `file:///" + path.authority() + path + "`")
        .toException();
  }

  static DurocException tooManyAlternatives() {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "this pattern has too many alternatives")
        .because("its braces expand to more than " + Glob.MAX_ALTERNATIVES + " paths")
        .fix("use `*` or `[0-9]` in place of some of the braces")
        .toException();
  }

  public static DurocException linkLoop(String path) {
    return Diagnostic.error(ErrorCode.IO, "`" + path + "` links to a folder that holds it")
        .because("folders are read to any depth, so its files would be read without end")
        .fix("remove the link, or name the files with a pattern such as `*.csv`")
        .toException();
  }

  public static DurocException differentFileSystems(FilePath source, FilePath target) {
    return Diagnostic.error(ErrorCode.IO, "cannot move `" + source + "` to `" + target + "`")
        .because("they are on different file systems")
        .fix("copy it with `cp`, then delete it with `rm`")
        .toException();
  }

  public static DurocException closed() {
    return Diagnostic.error(ErrorCode.CANCELLED, "the session was closed").toException();
  }

  public static DurocException badHadoopConfiguration(Exception cause) {
    return Diagnostic.error(ErrorCode.IO, "cannot use Hadoop's default file system")
        .because(reason(cause))
        .fix("check the files in HADOOP_CONF_DIR and PIG_CLASSPATH, or use `-x local`")
        .toException();
  }

  public static DurocException failed(String verb, FilePath path, IOException cause) {
    Diagnostic error =
        Diagnostic.error(ErrorCode.IO, "cannot " + verb + " `" + path + "`").because(reason(cause));
    return (path.isLocal() ? error : HadoopErrorHints.of(path, cause).map(error::fix).orElse(error))
        .toException();
  }

  /**
   * Describes the cause of a failure. NIO conveys it only in the exception's class, and Hadoop
   * appends the server's stack trace.
   */
  private static String reason(Exception failure) {
    Throwable cause = Throwables.getRootCause(failure);
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    } else if (cause instanceof NoSuchFileException) {
      return "it does not exist, or is a link that leads nowhere";
    } else if (cause instanceof FileAlreadyExistsException taken) {
      return "there is already a file named `" + taken.getFile() + "`";
    } else if (cause instanceof FileSystemException refusal && refusal.getReason() != null) {
      return refusal.getReason();
    } else if (cause instanceof UnknownHostException) {
      return "unknown host: " + cause.getMessage();
    } else if (cause instanceof ConnectException) {
      return "nothing answers at that host and port";
    }
    return requireNonNullElse(cause.getMessage(), "").lines().findFirst().orElse(cause.toString());
  }
}
