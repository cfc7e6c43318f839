package dev.duroc.runtime;

import dev.duroc.algebra.PigStream;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.io.OutputStream;

/** Runs the commands of {@link PigStream}s, which the engine may not do for itself. */
public interface StreamCommandRunner {
  /** Writes what a command is to read. */
  interface Input {
    void writeTo(OutputStream target) throws IOException;
  }

  /** The file that a command has written, and what deletes it. */
  record Result(InputFile file, Runnable deletion) {}

  /** Runs a command to its end. */
  Result run(PigStream.Command command, Input input);
}
