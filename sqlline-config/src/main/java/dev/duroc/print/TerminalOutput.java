package dev.duroc.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;

/**
 * Standard output and standard error, either of which may be a terminal. Output to a terminal has
 * its control characters escaped, and never collides with the status line. Pipes and files receive
 * the bytes unchanged.
 */
public final class TerminalOutput {
  /** What a stream is connected to. */
  public enum Sink {
    TERMINAL,
    /** Another program, which may itself write to the terminal. */
    PIPE,
    FILE
  }

  private static final String ERASE_LINE = "\r\033[K";
  private static final String NO_WRAP = "\033[?7l";
  private static final String WRAP = "\033[?7h";

  /**
   * How long output must pause before the status line appears, since streaming rows already show
   * progress.
   */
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
    this.out = wrap(out, outSink);
    this.errors =
        errorSink == Sink.TERMINAL ? new PrintStream(wrap(errors, errorSink), true, UTF_8) : errors;
  }

  /** Output that is not connected to a terminal. */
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

  /**
   * Writes lines to standard error without escaping, so they must contain no control characters but
   * Duroc's own colours.
   */
  synchronized void printColoured(String lines) {
    hideStatus();
    endLine();
    rawErrors.println(lines);
  }

  /** Standard output without escaping, for Duroc's own control characters. */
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

  /** Records that the terminal has echoed a key, such as Ctrl-C, on the status line. */
  public synchronized void noteEcho() {
    statusShown = hasStatusLine && !midLine;
  }

  /** Ends a line that {@code cat} left unterminated, so that the prompt starts on a new line. */
  public synchronized void endLine() {
    if (midLine) {
      rawErrors.println();
      midLine = false;
    }
  }

  private OutputStream wrap(OutputStream stream, Sink sink) {
    OutputStream shared =
        hasStatusLine && sink != Sink.FILE ? new StatusAwareStream(stream, sink) : stream;
    return sink == Sink.TERMINAL ? ControlCharacters.escapedIn(shared) : shared;
  }

  /** A stream that shares the terminal with the status line, and hides that line before writing. */
  private final class StatusAwareStream extends FilterOutputStream {
    private final Sink sink;

    StatusAwareStream(OutputStream stream, Sink sink) {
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
