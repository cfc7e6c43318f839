package dev.duroc.session;

import dev.duroc.algebra.Location;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;

/** What users are told when a file command or a STORE cannot go ahead. */
final class FileErrors {
  private FileErrors() {}

  static DurocException outputExists(Location output) {
    return Diagnostic.error(ErrorCode.OUTPUT_EXISTS, "`" + output + "` already exists")
        .at(output.span())
        .because("STORE never overwrites, so nothing was run")
        .fix("choose a new name, or put `rmf " + output + "` before this line to delete it")
        .toException();
  }

  static DurocException storedTwice(Location output, Location earlier) {
    return Diagnostic.error(ErrorCode.OUTPUT_EXISTS, "two STOREs write to `" + output + "`")
        .at(output.span())
        .because(
            "the STORE on line " + earlier.span().line() + " goes there too, so nothing was run")
        .fix("give each its own name, or store their UNION")
        .toException();
  }

  static DurocException inputNotStored(Location output, Location lost) {
    return Diagnostic.error(ErrorCode.MISSING_FILE, "`" + output + "` was not stored")
        .at(output.span())
        .because("it is made from `" + lost + "`, whose STORE failed")
        .toException();
  }

  static DurocException usage(String usage) {
    return Diagnostic.error(ErrorCode.SYNTAX, "these are not the arguments that this command takes")
        .fix("write `" + usage + "`")
        .toException();
  }

  static DurocException holdsWorkingDirectory(Entry entry) {
    return failed("`" + entry.path() + "` was not deleted")
        .because("the working directory is in it, which often means that a parameter was empty")
        .fix("if you mean it, `cd` out of it first")
        .toException();
  }

  static DurocException intoItself(Entry source) {
    return failed("cannot put `" + source.path() + "` onto or into itself").toException();
  }

  static DurocException isDirectory(Entry entry) {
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
