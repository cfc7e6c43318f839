package dev.duroc.udf.context;

import dev.duroc.algebra.Plugin;
import dev.duroc.runtime.PluginFactory;
import dev.duroc.runtime.Task;
import dev.duroc.udf.spec.UdfErrors;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * The plugin instances of one task. The task's thread has a Pig context installed until this is
 * closed.
 */
public final class TaskPlugins implements PluginFactory.Instances {
  private final PigBackEnd backEnd;
  private final Task task;
  private final Configuration configuration;
  private final PigThreadContext before;
  private final Map<Plugin, CallSite.Instance> instances = new LinkedHashMap<>();

  public TaskPlugins(PigBackEnd backEnd, Task task) {
    this.backEnd = backEnd;
    this.task = task;
    this.configuration = backEnd.configurationOf(TaskType.MAP, task.index(), 0);
    this.before = backEnd.enterBackEnd(configuration);
  }

  public PigBackEnd backEnd() {
    return backEnd;
  }

  public Task task() {
    return task;
  }

  public Configuration configuration() {
    return configuration;
  }

  @Override
  public Object get(Plugin plugin) {
    return instances.computeIfAbsent(plugin, unused -> open((CallSite) plugin));
  }

  private CallSite.Instance open(CallSite site) {
    backEnd.provide(site.spec(), site.files());
    try {
      return site.open(this);
    } catch (IOException | RuntimeException | LinkageError e) {
      throw UdfErrors.of(site.spec(), e, null);
    }
  }

  @Override
  public void finish() {
    instances.values().forEach(CallSite.Instance::finish);
  }

  @Override
  public void close() {
    try {
      instances.values().forEach(CallSite.Instance::close);
    } finally {
      before.restore();
    }
  }
}
