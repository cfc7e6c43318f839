package dev.duroc.stage;

import dev.duroc.algebra.Location;
import dev.duroc.algebra.Pipe;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Function;

/** Runs the commands of {@link Pipe}s, which the engine may not do for itself. */
public interface Commands {
  /** Writes what a command is to read. */
  interface Input {
    void writeTo(OutputStream target) throws IOException;
  }

  /** Runs a command to its end, and lets {@code reader} see its output before that is deleted. */
  <T> T run(Pipe.Command command, Input input, Function<Location, T> reader);
}
