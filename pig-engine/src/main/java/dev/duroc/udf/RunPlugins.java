package dev.duroc.udf;

import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.runtime.Plugins;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Task;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.pig.PigConstants;
import org.apache.pig.impl.util.UDFContext;

/** The plugins of one run, or on another machine those of one of its tasks. */
public final class RunPlugins implements Plugins {
  private final FrontEnd front;
  private final String job;
  private final Configuration configuration;
  private final Properties clientProperties;
  private final Supplier<String> notes;
  private final Provisions provisions;
  private final boolean ownsProvisions;
  private final Warnings warnings = new Warnings();

  RunPlugins(FrontEnd front) {
    this(
        front,
        "duroc" + Long.toUnsignedString(ThreadLocalRandom.current().nextLong()),
        FrontEnd.clientProperties(front.hosting().settings().get()),
        front::notes,
        new Provisions(front.hosting()),
        /* ownsProvisions= */ true);
  }

  RunPlugins(FrontEnd front, Kit kit, Provisions shared) {
    this(front, kit.job(), kit.clientProperties(), kit::notes, shared, /* ownsProvisions= */ false);
  }

  private RunPlugins(
      FrontEnd front,
      String job,
      Properties clientProperties,
      Supplier<String> notes,
      Provisions provisions,
      boolean ownsProvisions) {
    this.ownsProvisions = ownsProvisions;
    this.front = front;
    this.job = job;
    this.configuration = front.configuration();
    this.clientProperties = clientProperties;
    this.notes = notes;
    this.provisions = provisions;
  }

  /** What a {@link CodeCopy} needs to run the next stage. */
  public Kit kit() {
    return front.kit(job, clientProperties);
  }

  FrontEnd front() {
    return front;
  }

  public Warnings warnings() {
    return warnings;
  }

  @Override
  public Instances enter(Task task) {
    return new TaskPlugins(this, task);
  }

  /**
   * A configuration that tells code which task it is in, and so that it is not in the front end.
   */
  Configuration configurationOf(TaskType type, int index, int attempt) {
    TaskAttemptID id = new TaskAttemptID(job, 1, type, index, attempt);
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
      UDFContext context = ThreadState.newContext(notes.get());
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
  void provide(Recipe recipe, List<WantedFile> wanted) {
    provisions.provide(recipe, wanted);
  }

  @Override
  public List<Split.OfLoader> splits(Plugin loader, Location location) {
    LoadSite site = (LoadSite) loader;
    provide(site.recipe(), site.files());
    return Loaders.splits(front, site, location);
  }

  @Override
  public Plugin narrow(Plugin loader, Location location, IntPredicate used) {
    return Projections.push(front, (LoadSite) loader, location, used);
  }

  @Override
  public List<Diagnostic> takeWarnings() {
    return warnings.take();
  }

  @Override
  public void close() {
    if (ownsProvisions) {
      provisions.close();
    }
  }
}
