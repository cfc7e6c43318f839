package dev.duroc.udf.context;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.List;
import javax.management.ListenerNotFoundException;
import javax.management.NotificationEmitter;
import org.apache.pig.impl.util.SpillableMemoryManager;

/**
 * Pig's first bag sets usage thresholds on the heap, in order to spill bags when it fills. A JVM
 * has only one set of thresholds, and in an application that has loaded the driver they belong to
 * that application.
 */
final class HeapThresholds {
  private HeapThresholds() {}

  /**
   * Lets Pig set its thresholds and then restores the previous ones, unless Duroc is the main
   * program.
   */
  static void restoreIfEmbedded() {
    if (HeapThresholds.class.getClassLoader() == ClassLoader.getSystemClassLoader()) {
      return;
    }
    List<Runnable> restorers = new ArrayList<>();
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.isUsageThresholdSupported() && pool.isCollectionUsageThresholdSupported()) {
        long usage = pool.getUsageThreshold();
        long afterCollection = pool.getCollectionUsageThreshold();
        restorers.add(() -> pool.setUsageThreshold(usage));
        restorers.add(() -> pool.setCollectionUsageThreshold(afterCollection));
      }
    }
    SpillableMemoryManager manager = SpillableMemoryManager.getInstance();
    restorers.forEach(Runnable::run);
    try {
      ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
          .removeNotificationListener(manager);
    } catch (ListenerNotFoundException e) {
      throw new LinkageError("this is not the version of Pig that Duroc was built with", e);
    }
  }
}
