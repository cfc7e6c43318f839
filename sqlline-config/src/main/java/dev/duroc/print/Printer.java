package dev.duroc.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.UnaryOperator.identity;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.session.Script;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.Table;
import dev.duroc.session.result.Text;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes results to standard output and diagnostics to standard error, always as UTF-8. */
public final class Printer {
  private final Screen screen;
  private final OutputStream out;
  private final boolean verbose;
  private final boolean verbatim;

  /** The width that tables must fit, or 0 if they are printed whole. */
  private final int width;

  /**
   * Prints to the screen's streams, and leaves them open.
   *
   * @param verbose whether a fault in Duroc comes with its stack trace
   */
  public Printer(Screen screen, boolean verbose) {
    this(screen, verbose, /* verbatim= */ false, /* width= */ 0);
  }

  private Printer(Screen screen, boolean verbose, boolean verbatim, int width) {
    this.screen = screen;
    this.out = screen.out();
    this.verbose = verbose;
    this.verbatim = verbatim;
    this.width = width;
  }

  /** A printer whose CSV keeps even the text that a spreadsheet would take for a formula. */
  public Printer verbatim() {
    return new Printer(screen, verbose, /* verbatim= */ true, width);
  }

  /**
   * A printer that shows a {@link Preview} of each query's rows, on a screen so many cells wide.
   */
  public Printer fitting(int screenWidth) {
    return new Printer(screen, verbose, verbatim, screenWidth);
  }

  /**
   * Runs a script to its end, and prints each result as it is produced.
   *
   * @param format null for a table from a query, and tuples from a DUMP
   */
  public void printAll(Script script, @Nullable Format format, boolean header) throws IOException {
    ProgressBar bar = ProgressBar.on(screen, script::progress);
    try (bar) {
      printResults(script, format, header);
    }
  }

  private void printResults(Script script, @Nullable Format format, boolean header)
      throws IOException {
    for (Optional<Result> next = script.next(); next.isPresent(); next = script.next()) {
      try (Result result = next.get()) {
        print(result, format, header);
      }
    }
  }

  /** Prints one result, in a format as {@link #printAll} takes it. */
  public void print(Result result, @Nullable Format format, boolean header) throws IOException {
    if (result instanceof Text text) {
      text.content().transferTo(text.isForScreen() ? screen.rawOut() : out);
      out.flush();
      return;
    }
    Table table = (Table) result;
    Format usual = table.origin() == Table.Origin.QUERY ? Format.TABLE : Format.PIG;
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    Formulas formulas = new Formulas();
    try {
      switch (requireNonNullElse(format, usual)) {
        case TABLE -> printBox(table, header, writer);
        case CSV ->
            DelimitedLayout.CSV.write(
                table, header, verbatim ? identity() : formulas::guard, writer);
        case TSV -> DelimitedLayout.TSV.write(table, header, identity(), writer);
        case JSON -> JsonLayout.write(table, writer);
        case PIG -> TupleLayout.write(table, writer);
      }
    } finally {
      writer.flush();
    }
    formulas.warning().ifPresent(warning -> report(warning.toException()));
  }

  private void printBox(Table table, boolean header, Writer writer) throws IOException {
    if (width > 0 && table.isComputed()) {
      String summary = Preview.write(table, header, width, writer);
      writer.flush();
      screen.printPainted(Paint.FAINT.on(screen, summary));
    } else {
      BoxLayout.write(table, header, writer);
    }
  }

  public void print(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
    out.flush();
  }

  public void report(DurocException failure) {
    screen.printPainted(Paint.diagnostic(screen, failure.diagnostic()));
    if (verbose && failure.getCause() != null) {
      failure.getCause().printStackTrace(screen.errors());
    }
  }
}
