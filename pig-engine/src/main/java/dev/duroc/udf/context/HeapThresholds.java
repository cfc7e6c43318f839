package dev.duroc.udf.context;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.List;
import javax.management.ListenerNotFoundException;
import javax.management.NotificationEmitter;
import org.apache.pig.impl.util.SpillableMemoryManager;

/**
 * Pig's first bag sets thresholds on the heap, so as to spill bags when it fills. There is one set
 * of those in a JVM, and in a tool that has loaded the driver they are the tool's.
 */
final class HeapThresholds {
  private HeapThresholds() {}

  /** Lets Pig set its alarms, and takes them off again, unless Duroc is the program itself. */
  static void undoInAnothersJvm() {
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
