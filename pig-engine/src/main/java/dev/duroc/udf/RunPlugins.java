package dev.duroc.udf;

import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.runtime.Plugins;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Task;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.LocalFiles;
import dev.duroc.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.pig.PigConstants;
import org.apache.pig.impl.util.UDFContext;

/** The plugins of one run: what its tasks share. */
final class RunPlugins implements Plugins {
  private static final AtomicInteger RUNS = new AtomicInteger();

  private final FrontEnd front;
  private final Configuration configuration;
  private final Properties clientProperties;
  private final int number = RUNS.incrementAndGet();
  private final LocalFiles files;
  private final Set<WantedFile> provided = new HashSet<>();
  private final Warnings warnings = new Warnings();

  RunPlugins(FrontEnd front) {
    this.front = front;
    this.configuration = front.configuration();
    this.clientProperties = FrontEnd.clientProperties(front.hosting().settings().get());
    this.files = new LocalFiles(front.hosting().storage());
  }

  static Plugins start(FrontEnd front) {
    return new RunPlugins(front);
  }

  FrontEnd front() {
    return front;
  }

  Warnings warnings() {
    return warnings;
  }

  @Override
  public Instances enter(Task task) {
    return new TaskPlugins(this, task);
  }

  /**
   * A configuration that tells code which task it is in, and so that it is not in the front end.
   */
  Configuration configurationOf(TaskType type, int index) {
    TaskAttemptID id =
        new TaskAttemptID("duroc" + ProcessHandle.current().pid(), number, type, index, 0);
    Configuration task = new Configuration(configuration);
    task.set(MRJobConfig.ID, id.getJobID().toString());
    task.set(MRJobConfig.TASK_ID, id.getTaskID().toString());
    task.set(MRJobConfig.TASK_ATTEMPT_ID, id.toString());
    task.setBoolean(MRJobConfig.TASK_ISMAP, type == TaskType.MAP);
    task.setInt(MRJobConfig.TASK_PARTITION, index);
    task.setInt(PigConstants.TASK_INDEX, index);
    // UDFContext and much old code ask by these names, which Hadoop maps only once a Job exists.
    task.set("mapred.job.id", id.getJobID().toString());
    task.set("mapred.task.id", id.toString());
    task.setInt("mapred.task.partition", index);
    return task;
  }

  static TaskAttemptContext attempt(Configuration task) {
    return new TaskAttemptContextImpl(
        task, TaskAttemptID.forName(task.get(MRJobConfig.TASK_ATTEMPT_ID)));
  }

  /** Makes this thread one of Pig's back end, until it leaves by the state that is returned. */
  ThreadState enterBackEnd(Configuration task) {
    // The notes may hold objects of the session's classes, which this first step lets Pig find.
    ThreadState before =
        ThreadState.enter(front.classes(), ThreadState.newContext(null), task, warnings::add);
    try {
      UDFContext context = front.copyOfContext();
      context.addJobConf(task);
      context.setClientSystemProps(clientProperties);
      UDFContext.setUdfContext(context);
      return before;
    } catch (RuntimeException e) {
      before.leave();
      throw e;
    }
  }

  /** Puts the files that some code asks for in the working directory, until the run ends. */
  synchronized void provide(Recipe recipe, List<WantedFile> wanted) {
    try {
      for (WantedFile file : wanted) {
        Storage storage = front.hosting().storage();
        if (!provided.contains(file)) {
          // Local Pig provides none, so code may well manage without one that is absent.
          storage
              .find(storage.resolve(FilePath.of(file.base()), file.path()))
              .ifPresent(entry -> files.link(file.name(), entry));
          provided.add(file);
        }
      }
    } catch (DurocException e) {
      throw e.orAt(recipe.span());
    }
  }

  @Override
  public List<Split.OfLoader> splits(Plugin loader, Location location) {
    LoadSite site = (LoadSite) loader;
    provide(site.recipe(), site.files());
    return Loaders.splits(front, site, location);
  }

  @Override
  public List<Diagnostic> takeWarnings() {
    return warnings.take();
  }

  @Override
  public void close() {
    files.close();
  }
}
