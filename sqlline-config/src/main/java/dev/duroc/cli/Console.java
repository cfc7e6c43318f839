package dev.duroc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.print.TerminalOutput;
import dev.duroc.session.workspace.HostProcess;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * A command's environment: its streams, working directory and environment variables.
 *
 * @param terminal whether a person is typing at {@code in} and watching the output
 */
public record Console(
    InputStream in,
    TerminalOutput screen,
    Path directory,
    Map<String, String> environment,
    boolean terminal) {

  /** A console whose output is not a terminal. */
  public Console(
      InputStream in,
      OutputStream out,
      PrintStream errors,
      Path directory,
      Map<String, String> environment,
      boolean terminal) {
    this(in, TerminalOutput.none(out, errors), directory, environment, terminal);
  }

  /**
   * The console of this process. It uses the file descriptors directly, because {@code System.out}
   * hides failures and may not be UTF-8.
   */
  @SuppressWarnings(
      "SystemConsoleNull") // With -Djdk.console=java.base, System.console() is null without a
  // terminal in any Java version.
  static Console ofThisProcess() {
    // Java cannot tell where each stream leads, so the launcher passes that in. The Windows
    // launcher cannot.
    String property = System.getProperty("duroc.terminal");
    boolean terminal = property != null ? Boolean.parseBoolean(property) : System.console() != null;
    return new Console(
        System.in,
        new TerminalOutput(
            new FileOutputStream(FileDescriptor.out),
            TerminalOutput.Sink.valueOf(
                System.getProperty("duroc.stdout", terminal ? "TERMINAL" : "PIPE")),
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
            TerminalOutput.Sink.valueOf(System.getProperty("duroc.stderr", "PIPE")),
            System.getenv()),
        Path.of("").toAbsolutePath(),
        System.getenv(),
        terminal);
  }

  /**
   * The user's home directory. Java's own value comes from the user database, which a container may
   * not have.
   */
  Path home() {
    return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
  }

  OutputStream out() {
    return screen.out();
  }

  PrintStream errors() {
    return screen.errors();
  }

  HostProcess host() {
    return new HostProcess(directory, environment, errors());
  }
}
