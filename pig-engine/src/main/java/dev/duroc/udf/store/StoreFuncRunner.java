package dev.duroc.udf.store;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.udf.context.PigBackEnd;
import dev.duroc.udf.context.PigFrontEnd;
import dev.duroc.udf.context.PigThreadContext;
import dev.duroc.udf.convert.ToPigConverter;
import dev.duroc.udf.spec.UdfErrors;
import dev.duroc.value.Tuple;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.pig.StoreFuncInterface;
import org.apache.pig.StoreMetadata;
import org.jspecify.annotations.Nullable;

/** Takes a StoreFunc and its committer through a job, with a task for each part. */
public final class StoreFuncRunner {
  private final PigBackEnd run;
  private final StoreFuncCallSite site;
  private final StoreJob work;
  private final String location;

  /** What the storer has added to its job in the front end. */
  private final ImmutableMap<String, String> settings;

  /** What a task needs, wherever it runs, to write for a job that has been set up. */
  public record Orders(Plugin storer, StoreJob work, ImmutableMap<String, String> settings)
      implements Serializable {
    /**
     * Writes some rows, and says which parts they made. Unless they name theirs, it is the task's
     * own.
     */
    public ImmutableSet<Integer> carryOut(
        Iterator<@Nullable Object[]> rows, PigBackEnd run, StoreAttempt attempt) {
      StoreFuncRunner storeFuncRunner =
          new StoreFuncRunner(run, (StoreFuncCallSite) storer, work, settings);
      ImmutableSet.Builder<Integer> parts = ImmutableSet.builder();
      for (StoreInput left = new StoreInput(rows, work); left.hasNext(); ) {
        int part = left.nextPart().orElse(attempt.task());
        storeFuncRunner.writePart(part, left.restOfPart(), attempt);
        parts.add(part);
      }
      return parts.build();
    }
  }

  private StoreFuncRunner(
      PigBackEnd run,
      StoreFuncCallSite site,
      StoreJob work,
      @Nullable ImmutableMap<String, String> settings) {
    this.run = run;
    this.site = site;
    this.work = work;
    run.provide(site.spec(), site.files());
    location = work.folder() == null ? site.location() : PigFrontEnd.path(work.folder()).toString();
    this.settings = settings == null ? run.front().ask(site.spec(), this::prepare) : settings;
  }

  /** Sets a job up, has {@code tasks} write it and say which parts they made, and commits it. */
  public static void run(
      Plugin storer, StoreJob work, PigBackEnd run, Function<Orders, Set<Integer>> tasks) {
    StoreFuncRunner storeFuncRunner =
        new StoreFuncRunner(run, (StoreFuncCallSite) storer, work, null);
    storeFuncRunner.inTask(0, 0, job -> storeFuncRunner.runJob(job, tasks));
  }

  /** The storer's last word in the front end, where it may refuse its location. */
  private ImmutableMap<String, String> prepare() throws IOException, InterruptedException {
    StoreFuncInterface storer = StoreFuncResolver.make(run.front(), site.spec());
    Job job = Job.getInstance(run.front().configuration());
    Map<String, String> before = PigFrontEnd.entries(job);
    if (site.schema() != null) {
      storer.checkSchema(StoreFuncResolver.describe(site.schema()));
    }
    storer.setStoreLocation(location, job);
    // Hadoop replaces ${...} in a path, for one.
    if (work.folder() != null && !StoreFuncResolver.writesBelow(job, work.folder())) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "`" + site.spec() + "` would not write where it is told to")
          .fix("choose a plainer path")
          .toException();
    }
    storer.getOutputFormat().checkOutputSpecs(job);
    return PigFrontEnd.changes(before, job);
  }

  /** One instance of the storer, with what Hadoop would give it. */
  private record Attempt(
      StoreFuncInterface storer,
      Job job,
      TaskAttemptContext context,
      OutputFormat<?, ?> format,
      OutputCommitter committer) {}

  private interface Step {
    void run(Attempt attempt) throws IOException, InterruptedException;
  }

  private void inTask(int index, int attempt, Step step) {
    Configuration task =
        run.configurationOf(work.reducers() ? TaskType.REDUCE : TaskType.MAP, index, attempt);
    settings.forEach(task::set);
    PigThreadContext before = run.enterBackEnd(task);
    try {
      StoreFuncInterface storer = StoreFuncResolver.make(run.front(), site.spec());
      Job job = Job.getInstance(task);
      storer.setStoreLocation(location, job);
      TaskAttemptContext context = PigBackEnd.attempt(job.getConfiguration());
      OutputFormat<?, ?> format = storer.getOutputFormat();
      // Pig lets a format have no committer.
      OutputCommitter committer =
          requireNonNullElse(
              format.getOutputCommitter(context),
              new NullOutputFormat<>().getOutputCommitter(context));
      step.run(new Attempt(storer, job, context, format, committer));
    } catch (Exception | LinkageError | AssertionError e) {
      throw UdfErrors.of(site.spec(), e, null);
    } finally {
      before.leave();
    }
  }

  private void runJob(Attempt job, Function<Orders, Set<Integer>> tasks) throws IOException {
    try {
      job.committer.setupJob(job.context);
      Set<Integer> written = tasks.apply(new Orders(site, work, settings));
      for (int part = 0; part < work.parts(); part++) {
        if (work.parts() == 1 ? written.isEmpty() : !written.contains(part)) {
          writePart(part, Collections.emptyIterator(), StoreAttempt.ONLY);
        }
      }
      job.committer.commitJob(job.context);
      if (site.schema() != null && job.storer instanceof StoreMetadata metadata) {
        metadata.storeSchema(StoreFuncResolver.describe(site.schema()), location, job.job);
      }
    } catch (Throwable failure) {
      undo(failure, () -> job.committer.abortJob(job.context, JobStatus.State.FAILED));
      undo(failure, () -> job.storer.cleanupOnFailure(location, job.job));
      throw failure;
    }
    job.storer.cleanupOnSuccess(location, job.job);
  }

  private void writePart(int part, Iterator<Tuple> rows, StoreAttempt attempt) {
    inTask(part, attempt.number(), task -> runTask(task, rows, attempt.commit()));
  }

  private void runTask(Attempt task, Iterator<Tuple> rows, StoreAttempt.Commit commit)
      throws IOException, InterruptedException {
    try {
      task.committer.setupTask(task.context);
      RecordWriter<?, ?> writer = task.format.getRecordWriter(task.context);
      Closeable closing = () -> close(writer, task.context);
      try (closing) {
        task.storer.prepareToWrite(writer);
        putAll(task.storer, rows);
      }
      if (task.committer.needsTaskCommit(task.context)) {
        commit.run(task.committer, task.context);
      }
    } catch (Throwable failure) {
      undo(failure, () -> task.committer.abortTask(task.context));
      throw failure;
    }
  }

  private void putAll(StoreFuncInterface storer, Iterator<Tuple> rows) {
    Consumer<Tuple> check = MultiStoragePathCheck.checker(site.spec());
    while (rows.hasNext()) {
      Tuple row = rows.next();
      check.accept(row);
      try {
        storer.putNext(ToPigConverter.tuple(row));
      } catch (IOException | RuntimeException | LinkageError e) {
        throw UdfErrors.of(site.spec(), e, row);
      }
    }
  }

  private static void close(RecordWriter<?, ?> writer, TaskAttemptContext context)
      throws IOException {
    try {
      writer.close(context);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  private static void undo(Throwable failure, Closeable cleanUp) {
    try {
      cleanUp.close();
    } catch (IOException | RuntimeException e) {
      failure.addSuppressed(e);
    }
  }
}
