package dev.duroc.session.store;

import dev.duroc.algebra.FileLocation;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;

/** The errors of a STORE that cannot proceed. */
final class StoreErrors {
  private StoreErrors() {}

  static DurocException outputExists(FileLocation output) {
    return Diagnostic.error(ErrorCode.OUTPUT_EXISTS, "`" + output + "` already exists")
        .at(output.span())
        .because("STORE never overwrites, so nothing was run")
        .fix("choose a new name, or put `rmf " + output + "` before this line to delete it")
        .toException();
  }

  static DurocException storedTwice(FileLocation output, FileLocation earlier) {
    return Diagnostic.error(ErrorCode.OUTPUT_EXISTS, "two STOREs write to `" + output + "`")
        .at(output.span())
        .because(
            "the STORE on line " + earlier.span().line() + " goes there too, so nothing was run")
        .fix("give each its own name, or store their UNION")
        .toException();
  }

  static DurocException inputNotStored(FileLocation output, FileLocation failedInput) {
    return Diagnostic.error(ErrorCode.MISSING_FILE, "`" + output + "` was not stored")
        .at(output.span())
        .because("it is made from `" + failedInput + "`, whose STORE failed")
        .toException();
  }
}
