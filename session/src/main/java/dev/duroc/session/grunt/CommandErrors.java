package dev.duroc.session.grunt;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;

/** The errors of Grunt commands. */
public final class CommandErrors {
  private CommandErrors() {}

  public static DurocException usage(String usage) {
    return Diagnostic.error(ErrorCode.SYNTAX, "these are not the arguments that this command takes")
        .fix("write `" + usage + "`")
        .toException();
  }

  public static DurocException noJobs() {
    return Diagnostic.error(ErrorCode.COMMAND_FAILED, "there is no job to kill")
        .because("Duroc starts no Hadoop jobs")
        .fix("Ctrl-C stops a statement, and `sh mapred job -kill ID` another program's job")
        .toException();
  }

  static DurocException intoItself(FileEntry source) {
    return failed("cannot put `" + source.path() + "` onto or into itself").toException();
  }

  static DurocException isDirectory(FileEntry entry) {
    return failed("`" + entry.path() + "` is a folder")
        .fix("to delete it and all in it, write `fs -rm -r`")
        .toException();
  }

  static DurocException notDirectory(String target) {
    return failed("`" + target + "` is not a folder")
        .because("several paths can only go into a folder that exists")
        .toException();
  }

  static DurocException notEmpty(FilePath path) {
    return failed("`" + path + "` is not empty").toException();
  }

  static DurocException testFailed(String path, String property) {
    return failed("the test failed").because("`" + path + "` is not " + property).toException();
  }

  private static Diagnostic failed(String summary) {
    return Diagnostic.error(ErrorCode.COMMAND_FAILED, summary);
  }
}
