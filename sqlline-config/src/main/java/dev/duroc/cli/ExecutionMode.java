package dev.duroc.cli;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Spelling;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** What Pig's {@code -x} means to Duroc, whose engine is always the embedded one. */
final class ExecutionMode {
  private static final List<String> MODES = List.of("local", "tez_local", "mapreduce", "tez");

  private ExecutionMode() {}

  /** Whether files are local in this mode. A mode that asks for a cluster gets a notice. */
  static boolean isLocal(String mode, PrintStream errors) {
    return switch (mode.toLowerCase(Locale.ROOT)) {
      case "local", "tez_local" -> true;
      case "mapreduce", "mapred", "tez" -> {
        errors.println(
            "note: running in this process, on Hadoop's default file system;"
                + " `-x spark`, for a cluster, is not yet supported");
        yield false;
      }
      case "spark", "spark_local" ->
          throw Diagnostic.unsupported("`-x " + mode + "`")
              .fix("leave out `-x` to run in this process")
              .toException();
      default ->
          throw Diagnostic.error(ErrorCode.SYNTAX, "no mode named `" + mode + "`")
              .fix(Spelling.suggest(mode, MODES, "use one of " + String.join(", ", MODES)))
              .toException();
    };
  }
}
