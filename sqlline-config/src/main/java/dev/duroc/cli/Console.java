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
 * What a command has of the outside world.
 *
 * @param terminal whether a person is typing at {@code in} and watching the output
 */
public record Console(
    InputStream in,
    TerminalOutput screen,
    Path directory,
    Map<String, String> environment,
    boolean terminal) {

  /** A console whose output nobody is watching. */
  public Console(
      InputStream in,
      OutputStream out,
      PrintStream errors,
      Path directory,
      Map<String, String> environment,
      boolean terminal) {
    this(in, TerminalOutput.none(out, errors), directory, environment, terminal);
  }

  /** Uses the file descriptors, because {@code System.out} hides failures and may not be UTF-8. */
  @SuppressWarnings("SystemConsoleNull") // With -Djdk.console=java.base, it is null in any Java.
  static Console ofThisProcess() {
    // Java cannot tell where each stream leads, so the launcher says. The one for Windows cannot.
    String said = System.getProperty("duroc.terminal");
    boolean terminal = said != null ? Boolean.parseBoolean(said) : System.console() != null;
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

  /** Java's own idea of it comes from the list of users, which a container may not have. */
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
