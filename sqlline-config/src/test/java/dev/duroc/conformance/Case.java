package dev.duroc.conformance;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A script or a query whose right result is known. */
interface Case {
  /** What {@code -x} is given. */
  String MODE = System.getProperty("mode", "local");

  String name();

  /** Runs the case. {@code scratch} is an empty directory of its own. */
  Outcome run(Path scratch) throws IOException;

  /** What is wrong with an outcome, if anything is. */
  Optional<String> problem(Outcome outcome) throws IOException;
}
