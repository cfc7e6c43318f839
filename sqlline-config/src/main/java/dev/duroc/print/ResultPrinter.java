package dev.duroc.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.UnaryOperator.identity;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.session.ScriptExecution;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.RowsResult;
import dev.duroc.session.result.TextResult;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes results to standard output and diagnostics to standard error, always as UTF-8. */
public final class ResultPrinter {
  private final TerminalOutput terminal;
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
  public ResultPrinter(TerminalOutput terminal, boolean verbose) {
    this(terminal, verbose, /* verbatim= */ false, /* width= */ 0);
  }

  private ResultPrinter(TerminalOutput terminal, boolean verbose, boolean verbatim, int width) {
    this.terminal = terminal;
    this.out = terminal.out();
    this.verbose = verbose;
    this.verbatim = verbatim;
    this.width = width;
  }

  /** A printer whose CSV keeps even the text that a spreadsheet would take for a formula. */
  public ResultPrinter verbatim() {
    return new ResultPrinter(terminal, verbose, /* verbatim= */ true, width);
  }

  /**
   * A printer that shows a {@link TruncatedTable} of each query's rows, on a screen so many cells
   * wide.
   */
  public ResultPrinter fitting(int screenWidth) {
    return new ResultPrinter(terminal, verbose, verbatim, screenWidth);
  }

  /**
   * Runs a script to its end, and prints each result as it is produced.
   *
   * @param format null for a table from a query, and tuples from a DUMP
   */
  public void printAll(ScriptExecution script, @Nullable OutputFormat format, boolean header)
      throws IOException {
    ProgressBar bar = ProgressBar.on(terminal, script::progress);
    try (bar) {
      printResults(script, format, header);
    }
  }

  private void printResults(ScriptExecution script, @Nullable OutputFormat format, boolean header)
      throws IOException {
    for (Optional<Result> next = script.next(); next.isPresent(); next = script.next()) {
      try (Result result = next.get()) {
        print(result, format, header);
      }
    }
  }

  /** Prints one result, in a format as {@link #printAll} takes it. */
  public void print(Result result, @Nullable OutputFormat format, boolean header)
      throws IOException {
    if (result instanceof TextResult text) {
      text.content().transferTo(text.isForScreen() ? terminal.rawOut() : out);
      out.flush();
      return;
    }
    RowsResult table = (RowsResult) result;
    OutputFormat usual =
        table.origin() == RowsResult.Origin.QUERY ? OutputFormat.TABLE : OutputFormat.PIG;
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    FormulaEscaper printer = new FormulaEscaper();
    try {
      switch (requireNonNullElse(format, usual)) {
        case TABLE -> printBox(table, header, writer);
        case CSV ->
            DelimitedFormatter.CSV.write(
                table, header, verbatim ? identity() : printer::guard, writer);
        case TSV -> DelimitedFormatter.TSV.write(table, header, identity(), writer);
        case JSON -> JsonFormatter.write(table, writer);
        case PIG -> TupleFormatter.write(table, writer);
      }
    } finally {
      writer.flush();
    }
    printer.warning().ifPresent(warning -> report(warning.toException()));
  }

  private void printBox(RowsResult table, boolean header, Writer writer) throws IOException {
    if (width > 0 && table.isComputed()) {
      String summary = TruncatedTable.write(table, header, width, writer);
      writer.flush();
      terminal.printPainted(AnsiColors.FAINT.on(terminal, summary));
    } else {
      TableFormatter.write(table, header, writer);
    }
  }

  public void print(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
    out.flush();
  }

  public void report(DurocException failure) {
    terminal.printPainted(AnsiColors.diagnostic(terminal, failure.diagnostic()));
    if (verbose && failure.getCause() != null) {
      failure.getCause().printStackTrace(terminal.errors());
    }
  }
}
