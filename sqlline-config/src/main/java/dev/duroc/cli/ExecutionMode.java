package dev.duroc.cli;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.session.workspace.ExecutionTarget;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** Maps Pig's {@code -x} modes to execution targets. */
final class ExecutionMode {
  private static final List<String> MODES =
      List.of("local", "tez_local", "mapreduce", "tez", "spark", "spark_local");

  private ExecutionMode() {}

  /** Resolves a mode, and prints a notice if it asks for one of Hadoop's own engines. */
  static ExecutionTarget targetOf(String mode, PrintStream errors) {
    return switch (mode.toLowerCase(Locale.ROOT)) {
      case "local", "tez_local" -> ExecutionTarget.LOCAL;
      case "mapreduce", "mapred", "tez" -> {
        errors.println(
            "note: running in this process, on Hadoop's default file system;"
                + " `-x spark` runs on a cluster");
        yield ExecutionTarget.DEFAULT;
      }
      case "spark" -> ExecutionTarget.SPARK;
      case "spark_local" -> ExecutionTarget.SPARK_LOCAL;
      default ->
          throw Diagnostic.error(ErrorCode.SYNTAX, "no mode named `" + mode + "`")
              .fix(SpellingSuggester.suggest(mode, MODES, "use one of " + String.join(", ", MODES)))
              .toException();
    };
  }
}
