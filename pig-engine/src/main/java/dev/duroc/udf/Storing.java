package dev.duroc.udf;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.value.Tuple;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.pig.StoreFuncInterface;
import org.apache.pig.StoreMetadata;

/** Takes a StoreFunc and its committer through a job, with a task for each part. */
final class Storing {
  private final RunPlugins run;
  private final StoreSite site;
  private final StoreJob work;
  private final String location;

  /** What the storer has added to its job in the front end. */
  private final Map<String, String> settings;

  private Storing(RunPlugins run, StoreSite site, StoreJob work) {
    this.run = run;
    this.site = site;
    this.work = work;
    location = work.folder() == null ? site.location() : FrontEnd.path(work.folder()).toString();
    settings = run.front().ask(site.recipe(), this::prepare);
  }

  /** Writes the rows, and returns the warnings that the storer gave. */
  static List<Diagnostic> run(FrontEnd front, StoreSite site, StoreJob work) {
    try (RunPlugins run = new RunPlugins(front)) {
      run.provide(site.recipe(), site.files());
      Storing storing = new Storing(run, site, work);
      storing.inTask(0, storing::runJob);
      return run.takeWarnings();
    }
  }

  /** The storer's last word in the front end, where it may refuse its location. */
  private Map<String, String> prepare() throws IOException, InterruptedException {
    StoreFuncInterface storer = Storers.make(run.front(), site.recipe());
    Job job = Job.getInstance(run.front().configuration());
    Map<String, String> before = FrontEnd.entries(job);
    if (site.schema() != null) {
      storer.checkSchema(Storers.describe(site.schema()));
    }
    storer.setStoreLocation(location, job);
    // Hadoop replaces ${...} in a path, for one.
    if (work.folder() != null && !Storers.writesBelow(job, work.folder())) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "`" + site.recipe() + "` would not write where it is told to")
          .fix("choose a plainer path")
          .toException();
    }
    storer.getOutputFormat().checkOutputSpecs(job);
    return FrontEnd.changes(before, job);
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

  private void inTask(int index, Step step) {
    Configuration task =
        run.configurationOf(work.reducers() ? TaskType.REDUCE : TaskType.MAP, index);
    settings.forEach(task::set);
    ThreadState before = run.enterBackEnd(task);
    try {
      StoreFuncInterface storer = Storers.make(run.front(), site.recipe());
      Job job = Job.getInstance(task);
      storer.setStoreLocation(location, job);
      TaskAttemptContext context = RunPlugins.attempt(job.getConfiguration());
      OutputFormat<?, ?> format = storer.getOutputFormat();
      step.run(new Attempt(storer, job, context, format, format.getOutputCommitter(context)));
    } catch (Exception | LinkageError | AssertionError e) {
      throw Failures.of(site.recipe(), e, null);
    } finally {
      before.leave();
    }
  }

  private void runJob(Attempt job) throws IOException {
    try {
      job.committer.setupJob(job.context);
      for (int part = 0; part < work.parts(); part++) {
        Iterator<Tuple> rows = work.rows().apply(part);
        inTask(part, task -> runTask(task, rows));
      }
      job.committer.commitJob(job.context);
      if (site.schema() != null && job.storer instanceof StoreMetadata metadata) {
        metadata.storeSchema(Storers.describe(site.schema()), location, job.job);
      }
    } catch (Throwable failure) {
      undo(failure, () -> job.committer.abortJob(job.context, JobStatus.State.FAILED));
      undo(failure, () -> job.storer.cleanupOnFailure(location, job.job));
      throw failure;
    }
    job.storer.cleanupOnSuccess(location, job.job);
  }

  private void runTask(Attempt task, Iterator<Tuple> rows)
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
        task.committer.commitTask(task.context);
      }
    } catch (Throwable failure) {
      undo(failure, () -> task.committer.abortTask(task.context));
      throw failure;
    }
  }

  private void putAll(StoreFuncInterface storer, Iterator<Tuple> rows) {
    Consumer<Tuple> check = FolderKeys.checker(site.recipe());
    while (rows.hasNext()) {
      Tuple row = rows.next();
      check.accept(row);
      try {
        storer.putNext(ToPig.tuple(row));
      } catch (IOException | RuntimeException | LinkageError e) {
        throw Failures.of(site.recipe(), e, row);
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
