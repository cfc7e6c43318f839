package dev.duroc.runtime;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.PigStream;
import dev.duroc.algebra.Plugin;
import dev.duroc.algebra.RowRange;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.format.BadValueCollector;
import dev.duroc.format.CsvSplitBoundaries;
import dev.duroc.format.FileRange;
import dev.duroc.format.ScanContext;
import dev.duroc.format.ScanSpec;
import dev.duroc.format.TextScan;
import dev.duroc.memory.PageStore;
import dev.duroc.memory.SpillingBagBuilder;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.value.Bag;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/** One run of a {@link Pipeline} over one {@link Split}, on one thread. */
public final class Task implements ScanContext, FunctionContext, AutoCloseable {
  private static final int CHUNK_BYTES = 128 << 10;

  private final ExecutionContext run;
  private final ThreadJob job;
  private final int index;
  private final Split split;
  private final PageStore bagPages;
  private final ProgressTracker.Share share;
  private final IdentityHashMap<Diagnostic, Boolean> suspicions = new IdentityHashMap<>();
  private final RandomGenerator random;
  private @Nullable TextScan scan;
  private StreamCommandRunner.@Nullable Result commandOutput;
  private Supplier<Optional<String>> inputRow = Optional::empty;
  private PluginFactory.@Nullable Instances plugins;

  Task(ExecutionContext run, ThreadJob job, int index, Split split) {
    this.run = run;
    this.job = job;
    this.index = index;
    this.split = split;
    this.random = new SplittableRandom(new SplittableRandom(job.seed() + index).nextLong());
    this.bagPages = run.newPageStore();
    this.share = job.progressTracker().new Share(split);
  }

  public ExecutionContext run() {
    return run;
  }

  /** The task's place in its stage, which is the place of its rows in the stage's output. */
  public int index() {
    return index;
  }

  public Split split() {
    return split;
  }

  /** Opens the task's split of a file. */
  public TextScan scan(ScanSpec spec) {
    return scan(spec, ((Split.OfFile) split).range());
  }

  private TextScan scan(ScanSpec spec, FileRange range) {
    scan = new TextScan(spec, range, this, this);
    readsFrom(scan::describeRecord);
    return scan;
  }

  /** Sends what the quotes in the task's split say of where records start. */
  public void survey(FileFormat format) {
    send(CsvSplitBoundaries.survey(((Split.ToSurvey) split).range(), format, this).write());
  }

  /** Runs a command over the lines that are the payloads of some records, and opens its output. */
  public TextScan scanOutput(ScanSpec spec, PigStream.Command command, RecordCursor lines) {
    commandOutput =
        run.commands()
            .run(
                command,
                target -> {
                  while (lines.next()) {
                    target.write(
                        lines.payload().bytes(), lines.payload().from(), lines.payload().length());
                  }
                });
    return scan(spec, FileRange.whole(commandOutput.file(), RowRange.PLAIN));
  }

  /** Says how to describe the row of a file that the task is working on. */
  public void readsFrom(Supplier<Optional<String>> description) {
    inputRow = description;
  }

  /** Adds to a failure the row that led to it, if the task takes its rows straight from a file. */
  public DurocException withInputRow(DurocException failure) {
    return inputRow.get().map(row -> failure.noting("the input row is " + row)).orElse(failure);
  }

  /** Gives a failure of the expression at {@code span} its place in the script and in the data. */
  public DurocException placed(DurocException failure, Span span) {
    return failure.diagnostic().hasPosition() || failure.diagnostic().code() == ErrorCode.CANCELLED
        ? failure
        : withInputRow(failure.orAt(span));
  }

  @Override
  public void suspect(Diagnostic warning, boolean holds) {
    suspicions.merge(warning, holds, Boolean::logicalAnd);
  }

  /** Opens the task's split of an exchange. */
  public RecordCursor read(int exchangeId) {
    return run.exchange(exchangeId, Exchange.class).read(this);
  }

  /** The task's own instance of a plugin. */
  public Object plugin(Plugin plugin) {
    if (plugins == null) {
      plugins = run.plugins().enter(this);
    }
    return plugins.get(plugin);
  }

  /** Ends a task that has gone well. */
  void finish() {
    share.finish(rowsScanned());
    if (plugins != null) {
      plugins.finish();
    }
  }

  /** Says how many rows the task has written, for a stage that wants only so many. */
  public void produced(long rows) {
    job.produced(rows);
  }

  /** Sends whole rows on to the stage's reader once there are enough of them. */
  public void offer(ByteArrayBuilder rows) {
    if (rows.size() >= CHUNK_BYTES) {
      send(rows);
    }
  }

  /** Sends whole rows on to the stage's reader. */
  public void send(ByteArrayBuilder rows) {
    if (rows.size() > 0) {
      job.send(index, rows.toArray());
      rows.clear();
    }
  }

  @Override
  public void checkCancelled() {
    job.checkCancelled();
  }

  @Override
  public InputFiles inputs() {
    return new CountingInputs(run.inputs(), bytes -> share.advance(bytes, rowsScanned()));
  }

  private long rowsScanned() {
    return scan == null ? 0 : scan.rowsRead();
  }

  @Override
  public BadValueCollector badValues() {
    return run.badValues();
  }

  @Override
  public DateTimeZone timeZone() {
    return run.clock().zone();
  }

  @Override
  public long startMillis() {
    return run.clock().startMillis();
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public Bag.Builder newBag() {
    checkCancelled();
    return new SpillingBagBuilder(bagPages);
  }

  /** Keeps pages for as long as the task runs. */
  public PageStore store() {
    return bagPages;
  }

  @Override
  public void close() {
    suspicions.forEach(run.badValues()::suspect);
    bagPages.close();
    try (PluginFactory.Instances unused = plugins) {
      closeInput();
    }
  }

  private void closeInput() {
    try {
      if (scan != null) {
        scan.close();
      }
      if (commandOutput != null) {
        run.badValues().countLines(commandOutput.file(), run);
      }
    } finally {
      if (commandOutput != null) {
        commandOutput.deletion().run();
      }
    }
  }
}
