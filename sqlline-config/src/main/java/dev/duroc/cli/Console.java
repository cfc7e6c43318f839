package dev.duroc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.print.Screen;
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
 * @param terminal whether a person is typing at {@code in} and watching the output
 */
public record Console(
    InputStream in,
    Screen screen,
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
    this(in, Screen.none(out, errors), directory, environment, terminal);
  }

  /** Uses the file descriptors, because {@code System.out} hides failures and may not be UTF-8. */
  static Console ofThisProcess() {
    return new Console(
        System.in,
        new Screen(
            new FileOutputStream(FileDescriptor.out),
            sink("duroc.stdout"),
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
            sink("duroc.stderr"),
            System.getenv()),
        Path.of("").toAbsolutePath(),
        System.getenv(),
        Boolean.getBoolean("duroc.terminal"));
  }

  /** Java cannot tell where a stream leads, so {@code bin/duroc} says. */
  private static Screen.Sink sink(String property) {
    return Screen.Sink.valueOf(System.getProperty(property, "PIPE"));
  }

  OutputStream out() {
    return screen.out();
  }

  PrintStream errors() {
    return screen.errors();
  }

  Host host() {
    return new Host(directory, environment, errors());
  }
}
