package dev.duroc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.session.Host;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * What a command has of the outside world.
 *
 * @param terminal whether a person is typing at {@code in} and watching {@code out}
 */
public record Console(
    InputStream in,
    OutputStream out,
    PrintStream errors,
    Path directory,
    Map<String, String> environment,
    boolean terminal) {

  /** Uses the file descriptors, because {@code System.out} hides failures and may not be UTF-8. */
  static Console ofThisProcess() {
    return new Console(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        Path.of("").toAbsolutePath(),
        System.getenv(),
        Boolean.getBoolean("duroc.terminal"));
  }

  Host host() {
    return new Host(directory, environment, errors);
  }
}
