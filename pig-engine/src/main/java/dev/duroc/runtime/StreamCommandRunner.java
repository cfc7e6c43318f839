package dev.duroc.runtime;

import dev.duroc.algebra.PigStream;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Runs the external commands of {@link PigStream}s, which the engine is not allowed to run itself.
 */
public interface StreamCommandRunner {
  /** Writes a command's input. */
  interface Input {
    void writeTo(OutputStream target) throws IOException;
  }

  /** The file that a command has written, and an action that deletes it. */
  record Result(InputFile file, Runnable deletion) {}

  /** Runs a command to completion. */
  Result run(PigStream.Command command, Input input);
}
