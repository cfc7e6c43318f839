package dev.duroc.udf;

import dev.duroc.algebra.Plugin;
import dev.duroc.runtime.Plugins;
import dev.duroc.runtime.Task;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskType;

/** The instances of one task, whose thread is Pig's until this is closed. */
final class TaskPlugins implements Plugins.Instances {
  private final RunPlugins run;
  private final Task task;
  private final Configuration configuration;
  private final ThreadState before;
  private final Map<Plugin, Site.Instance> instances = new LinkedHashMap<>();

  TaskPlugins(RunPlugins run, Task task) {
    this.run = run;
    this.task = task;
    this.configuration = run.configurationOf(TaskType.MAP, task.index(), 0);
    this.before = run.enterBackEnd(configuration);
  }

  RunPlugins run() {
    return run;
  }

  Task task() {
    return task;
  }

  Configuration configuration() {
    return configuration;
  }

  @Override
  public Object get(Plugin plugin) {
    return instances.computeIfAbsent(plugin, unused -> open((Site) plugin));
  }

  private Site.Instance open(Site site) {
    run.provide(site.recipe(), site.files());
    try {
      return site.open(this);
    } catch (IOException | RuntimeException | LinkageError e) {
      throw Failures.of(site.recipe(), e, null);
    }
  }

  @Override
  public void finish() {
    instances.values().forEach(Site.Instance::finish);
  }

  @Override
  public void close() {
    try {
      instances.values().forEach(Site.Instance::close);
    } finally {
      before.leave();
    }
  }
}
