package dev.duroc.print;

import dev.duroc.runtime.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the status line up to date, from a second after it is started until it is closed.
 *
 * <pre>stage 1 ━━━━━━━━━━━───────────── 47%  470 MB  5.2M rows  3 s left</pre>
 */
public final class ProgressBar implements AutoCloseable {
  private static final Duration DELAY = Duration.ofSeconds(1);
  private static final Duration PERIOD = Duration.ofMillis(125);
  private static final int CELLS = 24;

  private final TerminalOutput terminal;
  private final Supplier<Optional<Progress>> progress;
  private final Timer timer = new Timer("duroc-progress", /* isDaemon= */ true);
  private boolean closed;

  private ProgressBar(TerminalOutput terminal, Supplier<Optional<Progress>> progress) {
    this.terminal = terminal;
    this.progress = progress;
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            draw();
          }
        },
        DELAY.toMillis(),
        PERIOD.toMillis());
  }

  /**
   * Starts a progress bar. Returns null, which try-with-resources accepts, if the terminal has no
   * status line.
   */
  public static @Nullable ProgressBar on(
      TerminalOutput terminal, Supplier<Optional<Progress>> progress) {
    return terminal.hasStatusLine() ? new ProgressBar(terminal, progress) : null;
  }

  private synchronized void draw() {
    if (!closed) {
      progress.get().ifPresentOrElse(now -> terminal.showStatus(line(now)), terminal::hideStatus);
    }
  }

  private String line(Progress now) {
    int filled = (int) (now.done() * CELLS);
    return "stage "
        + now.stage()
        + " "
        + AnsiColors.GREEN.on(terminal, "━".repeat(filled))
        + AnsiColors.FAINT.on(terminal, "─".repeat(CELLS - filled))
        + " "
        + (int) (now.done() * 100)
        + "%"
        + amount(now.bytes(), List.of(" B", " kB", " MB", " GB", " TB"))
        + amount(now.rows(), List.of(" rows", "k rows", "M rows", "G rows"))
        + now.remaining().map(left -> "  " + time(left) + " left").orElse("");
  }

  /** Formats a count with at most three digits and a suitable unit. Zero gives an empty string. */
  private static String amount(long count, List<String> units) {
    double scaled = (double) count;
    int unit = 0;
    for (; scaled >= 999.5 && unit < units.size() - 1; unit++) {
      scaled /= 1000;
    }
    String digits =
        String.format(Locale.ROOT, unit > 0 && scaled < 99.95 ? "%.1f" : "%.0f", scaled);
    return count == 0 ? "" : "  " + digits + units.get(unit);
  }

  private static String time(Duration left) {
    return left.toSeconds() < 100 ? left.toSeconds() + 1 + " s" : left.toMinutes() + 1 + " min";
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    terminal.hideStatus();
  }
}
