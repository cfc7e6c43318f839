package dev.duroc.runtime;

import dev.duroc.algebra.Pipe;
import dev.duroc.storage.InputFile;
import java.io.IOException;
import java.io.OutputStream;

/** Runs the commands of {@link Pipe}s, which the engine may not do for itself. */
public interface Commands {
  /** Writes what a command is to read. */
  interface Input {
    void writeTo(OutputStream target) throws IOException;
  }

  /** The file that a command has written, and what deletes it. */
  record Result(InputFile file, Runnable deletion) {}

  /** Runs a command to its end. */
  Result run(Pipe.Command command, Input input);
}
