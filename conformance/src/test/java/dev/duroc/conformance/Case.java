package dev.duroc.conformance;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A script or a query whose right result is known. */
public interface Case {
  /** Where a case runs. */
  interface Site {
    Site HERE =
        data -> List.of("-x", System.getProperty("mode", "local"), "--data", data.toString());

    /** The flags that make a command run there, on the files of a local folder. */
    List<String> flags(Path data) throws IOException;
  }

  String name();

  /** Runs the case. {@code scratch} is an empty directory of its own. */
  Outcome run(Path scratch, Site site) throws IOException;

  /** What is wrong with an outcome, if anything is. */
  Optional<String> problem(Outcome outcome) throws IOException;
}
