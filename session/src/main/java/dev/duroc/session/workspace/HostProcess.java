package dev.duroc.session.workspace;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * The process that a session runs in.
 *
 * @param directory its working directory
 * @param errors receives the standard error of the commands that a script runs
 */
public record HostProcess(Path directory, Map<String, String> environment, OutputStream errors) {
  public static HostProcess ofThisProcess(OutputStream errors) {
    return new HostProcess(Path.of("").toAbsolutePath(), System.getenv(), errors);
  }
}
