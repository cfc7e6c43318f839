package dev.duroc.cli;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.session.ScriptExecution;

/** Pig's exit statuses, which the schedulers that run Pig scripts distinguish. */
final class PigExitCode {
  static final int EVERY_STORE_FAILED = 2;
  static final int SOME_STORES_FAILED = 3;
  static final int NO_SCRIPT = 4;
  static final int COMMAND_FAILED = 5;
  static final int ERROR = 6;
  static final int BAD_FLAGS = 7;
  static final int INTERNAL_ERROR = 8;

  private PigExitCode() {}

  static int afterStores(ScriptExecution script) {
    if (script.failedStores() == 0) {
      return 0;
    }
    return script.finishedStores() == 0 ? EVERY_STORE_FAILED : SOME_STORES_FAILED;
  }

  static int after(Diagnostic error) {
    return switch (error.code()) {
      case UNDEFINED_PARAMETER, COMMAND_FAILED -> COMMAND_FAILED;
      case INTERNAL, OUT_OF_MEMORY -> INTERNAL_ERROR;
      default -> ERROR;
    };
  }
}
