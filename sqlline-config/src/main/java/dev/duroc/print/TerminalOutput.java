package dev.duroc.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;

/**
 * Standard output and standard error, either of which may be a terminal. All that is written to a
 * terminal has its control characters shown as escapes, and never collides with the status line.
 * Pipes and files get the very bytes.
 */
public final class TerminalOutput {
  /** Where a stream leads. */
  public enum Sink {
    TERMINAL,
    /** Another program, which may well write to the terminal in its turn. */
    PIPE,
    FILE
  }

  private static final String ERASE_LINE = "\r\033[K";
  private static final String NO_WRAP = "\033[?7l";
  private static final String WRAP = "\033[?7h";

  /** Rows that keep coming are sign enough of progress. */
  private static final Duration QUIET = Duration.ofMillis(700);

  private final OutputStream rawOut;
  private final PrintStream rawErrors;
  private final OutputStream out;
  private final PrintStream errors;
  private final boolean hasStatusLine;
  private final boolean coloured;
  private boolean statusShown;
  private boolean midLine;
  private long lastWriteNanos = System.nanoTime();

  public TerminalOutput(
      OutputStream out,
      Sink outSink,
      PrintStream errors,
      Sink errorSink,
      Map<String, String> environment) {
    rawOut = out;
    rawErrors = errors;
    hasStatusLine = errorSink == Sink.TERMINAL && !"dumb".equals(environment.get("TERM"));
    coloured = hasStatusLine && environment.getOrDefault("NO_COLOR", "").isEmpty();
    this.out = guarded(out, outSink);
    this.errors =
        errorSink == Sink.TERMINAL
            ? new PrintStream(guarded(errors, errorSink), true, UTF_8)
            : errors;
  }

  /** Streams that nobody is watching. */
  public static TerminalOutput none(OutputStream out, PrintStream errors) {
    return new TerminalOutput(out, Sink.FILE, errors, Sink.FILE, Map.of());
  }

  public OutputStream out() {
    return out;
  }

  public PrintStream errors() {
    return errors;
  }

  public boolean isColoured() {
    return coloured;
  }

  boolean hasStatusLine() {
    return hasStatusLine;
  }

  /** Writes lines to standard error as they are, so they must hold no controls but our colours. */
  synchronized void printPainted(String lines) {
    hideStatus();
    endLine();
    rawErrors.println(lines);
  }

  /** Standard output with no guard, for control characters that are Duroc's own. */
  OutputStream rawOut() {
    return rawOut;
  }

  /** Shows a line that the next output will replace, unless output is flowing. */
  synchronized void showStatus(String line) {
    if (!midLine && System.nanoTime() - lastWriteNanos > QUIET.toNanos()) {
      rawErrors.print("\r" + NO_WRAP + line + "\033[K" + WRAP);
      rawErrors.flush();
      statusShown = true;
    }
  }

  synchronized void hideStatus() {
    if (statusShown) {
      rawErrors.print(ERASE_LINE);
      rawErrors.flush();
      statusShown = false;
    }
  }

  /** Says that the terminal has shown a key, such as Ctrl-C, where the status line would be. */
  public synchronized void noteEcho() {
    statusShown = hasStatusLine && !midLine;
  }

  /** Ends a line that {@code cat} left open, so that a prompt does not start in it. */
  public synchronized void endLine() {
    if (midLine) {
      rawErrors.println();
      midLine = false;
    }
  }

  private OutputStream guarded(OutputStream stream, Sink sink) {
    OutputStream shared = hasStatusLine && sink != Sink.FILE ? new Shared(stream, sink) : stream;
    return sink == Sink.TERMINAL ? ControlCharacters.escapedIn(shared) : shared;
  }

  /** A stream whose text may appear where the status line is. */
  private final class Shared extends FilterOutputStream {
    private final Sink sink;

    Shared(OutputStream stream, Sink sink) {
      super(stream);
      this.sink = sink;
    }

    @Override
    public void write(int single) throws IOException {
      write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      synchronized (TerminalOutput.this) {
        hideStatus();
        out.write(bytes, from, length);
        lastWriteNanos = System.nanoTime();
        if (length > 0 && sink == Sink.TERMINAL) {
          midLine = bytes[from + length - 1] != '\n';
        }
      }
    }
  }
}
